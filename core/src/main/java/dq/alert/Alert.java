package dq.alert;

import dq.Spelling;
import dq.Words;
import dq.result.Cause;
import dq.result.ReportEntry;
import dq.result.Result;
import dq.result.ResultJson;
import dq.result.Samples;
import dq.result.Status;
import dq.result.TimeText;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One alert message. Its title and lines contain no control characters.
 *
 * @param result the JSON of the result that the message is about
 */
record Alert(Event event, String title, List<String> lines, String result, Incident incident) {
    /**
     * The trouble that a message is about.
     *
     * @param id the same for all messages of one job and one alert
     * @param open whether anything is still raised
     */
    record Incident(String id, boolean open) {}

    /** Returns the address of the result's page, which is the second line if there is one. */
    Optional<String> link() {
        return lines.stream()
                .skip(1)
                .limit(1)
                .filter(line -> line.matches("https?://\\S+"))
                .findAny();
    }

    private static final int MAX_REASONS = 6;
    private static final int MAX_LINE_LENGTH = 400;

    /** Why a message is sent. */
    enum Event {
        ALERT,
        REMINDER,
        RECOVERY
    }

    /**
     * Builds the message for a result.
     *
     * @param raised the report entries whose status is one that the alert is configured for
     * @param recovered the names of the entries that no longer have such a status
     * @param link the URL of the result's page, or ""
     */
    static Alert of(
            Event event,
            Result result,
            List<ReportEntry> raised,
            List<String> recovered,
            ZoneId zone,
            String link,
            Incident incident) {
        List<String> news = new ArrayList<>();
        for (Status status : List.of(Status.ERROR, Status.FAIL, Status.WARN, Status.PASS)) {
            List<String> names = raised.stream()
                    .filter(finding -> finding.status() == status)
                    .map(ReportEntry::name)
                    .toList();
            if (!names.isEmpty()) {
                news.add(Spelling.list(names) + verb(status) + (event == Event.REMINDER ? " again" : ""));
            }
        }
        if (!recovered.isEmpty()) {
            news.add(Spelling.list(recovered) + " recovered");
        }
        List<String> lines = new ArrayList<>(List.of(TimeText.of(result, zone)));
        for (ReportEntry finding : ReportEntry.of(result)) {
            if (finding.status() != Status.PASS || raised.contains(finding) || recovered.contains(finding.name())) {
                lines.add("");
                lines.addAll(explanation(finding));
            }
        }
        if (!link.isEmpty()) {
            // Put the link before the details, because a long message is cut off at the end.
            lines.add(1, link);
        }
        return new Alert(
                event,
                line("dq " + result.job() + ": " + String.join("; ", news)),
                lines.stream().map(Alert::line).toList(),
                ResultJson.of(result),
                incident);
    }

    private static String verb(Status status) {
        return switch (status) {
            case ERROR -> " hit an error";
            case FAIL -> " failed";
            case WARN -> " warned";
            case PASS -> " passed";
        };
    }

    private static List<String> explanation(ReportEntry finding) {
        List<String> lines = new ArrayList<>(List.of(finding.status().name() + " " + finding.name() + ": "
                + finding.summary().line()));
        if (!finding.labels().line().isEmpty()) {
            lines.add("  " + finding.labels().line());
        }
        finding.verdict().reasons().stream()
                .flatMap(String::lines)
                .limit(MAX_REASONS)
                .forEach(reason -> lines.add("  " + reason));
        if (finding.status() != Status.PASS) {
            finding.causes().stream()
                    .filter(Cause::isInformative)
                    .limit(MAX_REASONS)
                    .forEach(cause -> lines.add("  " + cause.line()));
        }
        Samples samples = finding.samples();
        for (String sample : finding.status() == Status.PASS ? List.<String>of() : samples.lines()) {
            // The line for a changed record gives its key but not its position, so add the position.
            lines.add("  - " + sample
                    + samples.excerpts().stream()
                            .filter(excerpt ->
                                    excerpt.description().equals(sample) && !sample.contains(excerpt.position()))
                            .findFirst()
                            .map(excerpt -> "  (" + excerpt.position() + ")")
                            .orElse(""));
        }
        return lines;
    }

    private static String line(String text) {
        return Words.shortened(Words.safe(text), MAX_LINE_LENGTH);
    }

    /** Returns the title, followed by as many lines as fit within the given number of characters. */
    String text(int longest) {
        StringBuilder text = new StringBuilder(title);
        for (String line : lines) {
            if (text.length() + line.length() + "\n\n…".length() > longest) {
                return text + "\n…";
            }
            text.append('\n').append(line);
        }
        return text.toString();
    }
}
