import { expect, test } from "vitest";
import { citationsIn } from "../../src/checks/documents/citations.js";

test.each([
  ["See https://a.test/x, or (https://b.test/y).", ["https://a.test/x", "https://b.test/y"]],
  ["(https://a.test/wiki/Go_(game))", ["https://a.test/wiki/Go_(game)"]],
  [
    "见https://a.test/x。另见（https://b.test/y）、“https://c.test”",
    ["https://a.test/x", "https://b.test/y", "https://c.test"],
  ],
  ["据https://a.test/x报道和https://b.test/词条/历史，", ["https://a.test/x", "https://b.test/词条/历史"]],
  [
    "**https://a.test/__init__.py** https://b.test/?a=1&b=2[3]",
    ["https://a.test/__init__.py", "https://b.test/?a=1&b=2"],
  ],
  ["|https://a.test|https://b.test,https://c.test|", ["https://a.test", "https://b.test", "https://c.test"]],
  ["a[^1] b[^2]\n\n[^1]: 内部访谈\n[^2]: [B](https://b.test)", ["https://b.test"]],
  ['<a href="https://a.test">a</a> <!-- https://b.test --> `https://c.test`', ["https://a.test", "https://c.test"]],
  ["```\nhttps://a.test\n```\n\n    https://b.test\n\n`curl https://c.test`", []],
  ["[top](#top) [me](mailto:a@b.test) [call](tel:123) ![chart](chart.png) https://", []],
])("%j", (markdown, urls) => expect(citationsIn(markdown).map(({ url }) => url)).toEqual(urls));

test("each source comes once, with the first title that says something", () => {
  const markdown =
    'https://a.test [**Fares**](https://a.test) [Again](https://a.test) [1]\n\n[1]: https://b.test "Routes"';
  expect(citationsIn(markdown)).toEqual([
    { url: "https://a.test", title: "Fares", kind: "web" },
    { url: "https://b.test", title: "Routes", kind: "web" },
  ]);
});

test("files are cited by their path", () => {
  expect(
    citationsIn("[数据](data/%E7%A5%A8%20a.csv#L2)，repo://src/a.ts:12。[1](<../b c.md>) file:///srv/d.txt"),
  ).toEqual([
    { url: "data/票 a.csv", title: "数据", kind: "file" },
    { url: "src/a.ts", kind: "file" },
    { url: "../b c.md", kind: "file" },
    { url: "/srv/d.txt", kind: "file" },
  ]);
});
