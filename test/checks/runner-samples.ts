// Excerpts of what each runner prints for a tiny project in /project, and what is to be read from them.
const nodeReading = {
  failed: ["test/a.test.js > subs # 1", "test/a.test.js > suite > bad", "test/b.test.js"],
  passed: ["adds"],
  ran: 3,
};

export const SAMPLES = {
  "node:test, TAP": {
    ...nodeReading,
    output: `# Subtest: adds
ok 1 - adds
not ok 2 - subs \\# 1
  ---
  location: '/project/test/a.test.js:2:21'
  error: |-
    not ok 1 - quoted in a message
  ...
# Subtest: suite
    # Subtest: bad
    not ok 1 - bad
      ---
      location: 'file:///project/test/a.test.js:3:61'
      ...
    not ok 2 - later # TODO
not ok 3 - suite
not ok 2 - /project/test/b.test.js
# pass 1
# fail 3
# todo 1`,
  },
  "node:test, spec": {
    ...nodeReading,
    output: `✔ adds (2.900527ms)
✖ subs # 1 (2.890898ms)
▶ suite
  ✖ bad (0.684152ms)
  ✖ later (0.329708ms) # TODO
✖ suite (3.295547ms)
✖ test/b.test.js (182.331156ms)
ℹ tests 5
ℹ pass 1
ℹ fail 3
✖ failing tests:
test at test/a.test.js:2:21
✖ subs # 1 (2.890898ms)
test at test/a.test.js:3:61
✖ bad (0.684152ms)`,
  },
  vitest: {
    failed: ["b.test.js", "a.test.js > suite > bad", "a.test.js > suite > bad"],
    passed: ["a.test.js > adds"],
    ran: 3,
    output: ` ✓ a.test.js > adds 3ms
 FAIL  b.test.js [ b.test.js ]
 FAIL  a.test.js > suite > bad
 FAIL  a.test.js > suite > bad
 Test Files  2 failed (2)
      Tests  2 failed | 1 passed | 1 skipped (4)`,
  },
  jest: {
    failed: ["a.test.js > suite > bad", "b.test.js"],
    passed: ["a.test.js > suite > ok"],
    ran: 2,
    output: `FAIL ./a.test.js (5.1 s)
  suite
    ✓ ok (16 ms)
    ✕ bad
  ● Console
  ● suite › bad
FAIL ./b.test.js
  ● Test suite failed to run
Summary of all failing tests
FAIL ./a.test.js
  ● suite › bad
Test Suites: 2 failed, 2 total
Tests:       1 failed, 1 skipped, 1 passed, 3 total`,
  },
  pytest: {
    failed: ["tests/test_b.py", "tests/test_a.py::test_p[a - b]", "tests/test_a.py::TestK::test_bad"],
    passed: ["tests/test_a.py::test_ok"],
    ran: 3,
    output: `tests/test_a.py::test_ok PASSED        [ 16%]
ERROR    root:a.py:1 a captured log line
======== short test summary info ========
PASSED tests/test_a.py::test_ok
ERROR tests/test_b.py
FAILED tests/test_a.py::test_p[a - b] - AssertionError: assert 'a - b' == 'z'
FAILED tests/test_a.py::TestK::test_bad - assert [1] - 1 == 2
==== 2 failed, 1 passed, 1 skipped, 1 error in 1.97s ====`,
  },
  unittest: {
    failed: ["test_b", "test_a.K.test_bad"],
    passed: ["test_a.K.test_doc"],
    ran: 2,
    output: `test_bad (test_a.K.test_bad) ... FAIL
test_doc (test_a.K.test_doc)
A doc ... ok
==========
ERROR: test_b (unittest.loader._FailedTest.test_b)
ModuleNotFoundError: No module named 'nope'
==========
FAIL: test_bad (test_a.K.test_bad)
Ran 4 tests in 0.002s
FAILED (failures=1, errors=1, skipped=1)`,
  },
  "go test": {
    failed: ["demo/a > TestBad", "demo/a > TestBad/x_y", "demo/b"],
    passed: ["demo/a > TestOk"],
    ran: 3,
    output: `=== RUN   TestOk
--- PASS: TestOk (0.00s)
--- SKIP: TestSkip (0.00s)
--- FAIL: TestBad (0.00s)
    --- FAIL: TestBad/x_y (0.00s)
FAIL\tdemo/a\t0.004s
FAIL\tdemo/b [build failed]
?   \tdemo/c\t[no test files]`,
  },
  "cargo test": {
    failed: ["demo src/lib.rs > tests::bad", "Doc-tests demo > src/lib.rs - one"],
    passed: ["demo src/lib.rs > tests::ok"],
    ran: 3,
    output: `     Running unittests src/lib.rs (target/debug/deps/demo-8348ca7a80742723)
running 2 tests
test tests::ok ... ok
failures:
    printed by a test
failures:
    tests::bad
test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.12s
   Doc-tests demo
running 1 test
failures:
    src/lib.rs - one (line 1)
test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.19s`,
  },
};
