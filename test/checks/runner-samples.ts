// Excerpts of what each runner prints for a tiny project in /project, and what is to be read from them.
export const SAMPLES = {
  "node:test, TAP": {
    failed: ["test/a.test.js > subs # 1", "test/a.test.js > suite > bad", "test/b.test.js"],
    passed: ["adds"],
    ran: 4,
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
1..4
# pass 1
# fail 3
# todo 1`,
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
