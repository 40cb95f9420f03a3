package dq.cli;

import dq.ClosedPipeException;
import dq.cli.report.TextReport;
import dq.cli.terminal.AnsiStyle;
import dq.cli.terminal.Terminal;
import dq.job.Job;
import dq.result.ReportEntry;
import dq.result.Result;
import dq.result.TimeText;
import dq.serve.JobService;

/** The log of {@code dq serve}. It prints a line per result on standard output, and notices on standard error. */
record ServiceLog(Terminal terminal) implements JobService.Log {
    @Override
    public void result(Job job, Result result) {
        String label = TextReport.label(result.status());
        String rest = job.name() + "  " + TimeText.of(result, job.monitoring().zone()) + "  "
                + ReportEntry.worstReason(result);
        try {
            terminal.print(terminal.outStyle().status(result.status(), label) + AnsiStyle.padding(label, 7)
                    + AnsiStyle.safe(rest.strip()) + "\n");
        } catch (ClosedPipeException unread) {
            // Carry on, because the history, the sinks and the alerts must still get the result.
        }
    }

    @Override
    public void notice(String job, String text) {
        text.lines().forEach(line -> terminal.say(job + ": " + line));
    }
}
