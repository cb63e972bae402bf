def attach(config_module, Report):
    """Registers a plugin. With `-p`, pytest would not start where a command sets its own PYTHONPATH."""

    class Plugin:
        report = None

        def pytest_sessionstart(self, session):
            self.config, self.outcomes, self.ended = session.config, {}, True
            if not session.config.option.collectonly and not hasattr(session.config, "workerinput"):
                self.report = Report.open("pytest")

        def pytest_collectreport(self, report):
            if not report.passed:
                self.outcomes[report.nodeid] = "unloaded" if report.failed else "skipped"

        def pytest_runtest_logreport(self, report):
            # A test reports its set-up, its call, its subtests and its tear-down.
            if report.failed or self.outcomes.get(report.nodeid) == "failed":
                self.outcomes[report.nodeid] = "failed"
            elif report.skipped or (report.passed and report.when == "call"):
                self.outcomes[report.nodeid] = report.outcome

        def pytest_keyboard_interrupt(self, excinfo):
            self.ended = excinfo.typename in ("Interrupted", "Failed")

        def pytest_unconfigure(self):
            if self.report:
                for nodeid, outcome in self.outcomes.items():
                    self.report.write(outcome=outcome, name=self.config.cwd_relative_nodeid(nodeid))
                self.report.close(ended=self.ended)

    manager = config_module.PytestPluginManager
    consider_env = manager.consider_env

    def with_plugin(self):
        if not self.has_plugin("longrun"):
            self.register(Plugin(), "longrun")
        return consider_env(self)

    manager.consider_env = with_plugin
