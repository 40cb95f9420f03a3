package dq.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dq.Words;
import dq.cli.terminal.AnsiStyle;
import dq.result.ReportEntry;
import dq.result.Result;
import dq.result.Status;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Formats results as GitHub's Markdown, for a comment on a pull request. Every text from the data or the rules is in a
 * code span, where it can neither be markup nor mention a user.
 */
record MarkdownReport(OutputOptions options) {
    /** GitHub refuses a comment of over 65,536 characters. This limit is in bytes, and leaves room for a heading. */
    static final int MAX_BYTES = 60_000;

    private static final int MAX_TEXT_LENGTH = 300;

    /** A report entry, and the job and window that it belongs to. */
    private record Row(String job, ReportEntry entry) {}

    String of(List<Result> results) {
        List<Row> rows = results.stream()
                .flatMap(result -> ReportEntry.of(result).stream()
                        .map(entry ->
                                new Row(result.job() + (result.window() == null ? "" : " " + result.window()), entry)))
                .sorted(Comparator.comparing((Row row) -> row.entry().status()).reversed())
                .toList();
        List<Row> raised =
                rows.stream().filter(row -> row.entry().status() != Status.PASS).toList();
        List<Row> passed = options.onlyFailures() ? List.of() : rows.subList(raised.size(), rows.size());
        boolean owners =
                rows.stream().anyMatch(row -> !row.entry().labels().owner().isEmpty());
        String head = "| Status | Job | Measure | Result |" + (owners ? " Owner |" : "") + "\n"
                + "| --- ".repeat(owners ? 5 : 4) + "|\n";
        StringBuilder page = new StringBuilder("### dq: " + TextReport.tally(AnsiStyle.PLAIN, results) + "\n");
        // The table of problems comes first, but must leave room to explain the worst of them.
        append(page, head, raised.stream().map(row -> line(row, owners)).toList(), "", MAX_BYTES / 2);
        append(page, "", raised.stream().map(this::explanation).toList(), "", MAX_BYTES * 9 / 10);
        append(
                page,
                "**Warnings**\n\n",
                results.stream()
                        .flatMap(result -> result.warnings().stream())
                        .distinct()
                        .map(warning -> "- " + code(warning) + "\n")
                        .toList(),
                "",
                MAX_BYTES * 19 / 20);
        append(
                page,
                "<details><summary>" + Words.number(passed.size()) + " passed</summary>\n\n" + head,
                passed.stream().map(row -> line(row, owners)).toList(),
                "\n</details>\n",
                MAX_BYTES);
        return page.toString();
    }

    /** Adds as many whole items as keep the page within the limit, and says how many are left out. */
    private static void append(StringBuilder page, String before, List<String> items, String after, int limit) {
        if (items.isEmpty()) {
            return;
        }
        int size = bytes(page.append("\n").append(before).toString());
        for (int i = 0; i < items.size(); i++) {
            size += bytes(items.get(i));
            if (size > limit) {
                page.append("\n… and ")
                        .append(Words.number(items.size() - i))
                        .append(" more, which do not fit in a comment.\n");
                break;
            }
            page.append(items.get(i));
        }
        page.append(after);
    }

    private static int bytes(String text) {
        return text.getBytes(UTF_8).length;
    }

    private static String line(Row row, boolean owners) {
        ReportEntry entry = row.entry();
        Stream<String> cells = Stream.of(
                        row.job(),
                        entry.name(),
                        entry.summary().line(),
                        entry.labels().owner())
                .limit(owners ? 4 : 3);
        // In a table, a bar ends the cell even inside a code span.
        return cells.map(cell -> code(cell).replace("|", "\\|"))
                .collect(joining(" | ", "| " + label(entry.status()) + " | ", " |\n"));
    }

    private String explanation(Row row) {
        ReportEntry entry = row.entry();
        return "#### " + label(entry.status()) + " " + code(row.job()) + " " + code(entry.name()) + "\n\n"
                + new TextReport(AnsiStyle.PLAIN, Integer.MAX_VALUE, options.badRecords())
                        .explanation(entry).stream()
                                .filter(line -> !line.isBlank())
                                .map(line -> "- " + code(line) + "\n")
                                .collect(joining())
                + "\n";
    }

    private static String label(Status status) {
        return switch (status) {
            case PASS -> "✅ pass";
            case WARN -> "⚠️ warn";
            case FAIL -> "❌ fail";
            case ERROR -> "❗ error";
        };
    }

    /** Returns a code span. A backtick would end it, so it is written as an escape, like an invisible character. */
    private static String code(String text) {
        return text.isBlank()
                ? ""
                : "`"
                        + Words.shortened(Words.safe(text.strip()), MAX_TEXT_LENGTH)
                                .replace("`", "\\u" + "0060") + "`";
    }
}
