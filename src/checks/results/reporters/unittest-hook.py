def attach(runner_module, Report):
    """Listens to the result of unittest's text runner, which Django uses too."""
    runner = runner_module.TextTestRunner
    run = runner.run

    def reporting_run(self, tests):
        report = Report.open("unittest")
        if not report:
            return run(self, tests)
        make_result = self._makeResult
        self._makeResult = lambda: listened_to(make_result(), report)
        result = run(self, tests)
        not_run = len(result.skipped) + sum(is_unloaded(test) for test, _ in result.errors)
        report.close(ended=True, ran=max(0, result.testsRun - not_run))
        return result

    runner.run = reporting_run


def listened_to(result, report):
    def listen(method, record):
        original = getattr(result, method)

        def heard(*args, **named):
            record(*args, **named)
            return original(*args, **named)

        setattr(result, method, heard)

    def plain(outcome):
        return lambda test, *_, **__: report.write(outcome=outcome, name=name_of(test))

    def error(test, err):
        if not is_unloaded(test):
            return report.write(outcome="failed", name=name_of(test))
        # What was asked for does not exist, as opposed to something that it imports.
        name, last_line = test._testMethodName, str(err[1]).strip().splitlines()[-1]
        is_absent = last_line.endswith(("'%s'" % name, ".%s'" % name)) and ("No module" in last_line or "no attribute" in last_line)
        if not is_absent:
            report.write(outcome="unloaded", name=name)

    listen("addSuccess", plain("passed"))
    listen("addFailure", plain("failed"))
    listen("addUnexpectedSuccess", plain("failed"))
    listen("addSkip", plain("skipped"))
    listen("addExpectedFailure", plain("skipped"))
    listen("addError", error)
    listen("addSubTest", lambda test, subtest, err: plain("failed" if err else "passed")(subtest))
    return result


def is_unloaded(test):
    return type(test).__name__ == "_FailedTest"


def name_of(test):
    if hasattr(test, "_subDescription"):
        return "%s[%s]" % (test.test_case.id(), test._subDescription())
    # A fixture that fails is "setUpClass (module.Class)".
    method, _, owner = test.id().partition(" (")
    return "%s.%s" % (owner[:-1], method) if owner else method
