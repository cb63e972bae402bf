// Loads the built code, as dist/loader.cjs. Node 20 would spend longer finding and compiling modules than `status`
// or a hook takes to run, so they are plain functions, each with its bytecode for the Node that built the package.
const { existsSync, readFileSync } = require("node:fs");
const { pathToFileURL } = require("node:url");
const { Script } = require("node:vm");

const bytecode = `${__dirname}/bytecode-${process.version}-${process.platform}-${process.arch}`;
const hasBytecode = existsSync(bytecode);
const importMeta = { dirname: __dirname, filename: __filename, url: pathToFileURL(__filename).href };
const modules = new Map();

// Each of these takes milliseconds to load, and a quick command imports them without calling them.
const ON_FIRST_USE = /^(node:)?(child_process|crypto|fs\/promises|timers\/promises)$/;
const onFirstUse = (name) =>
  new Proxy(
    {},
    {
      get: (_, key) => require(name)[key],
      ownKeys: () => Object.keys(require(name)),
      getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
    },
  );

function load(name) {
  if (ON_FIRST_USE.test(name)) return onFirstUse(name);
  if (!name.startsWith("./")) return require(name);
  if (!modules.has(name)) {
    const filename = `${__dirname}/code/${name}`;
    const cachedData = hasBytecode ? readFileSync(`${bytecode}/${name}`) : undefined;
    modules.set(name, { exports: {} });
    new Script(readFileSync(filename, "utf8"), { filename, cachedData }).runInThisContext()(
      modules.get(name),
      load,
      importMeta,
    );
  }
  return modules.get(name).exports;
}

module.exports = Object.assign(load, { resolve: require.resolve });
