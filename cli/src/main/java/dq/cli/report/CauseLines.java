package dq.cli.report;

import dq.Words;
import dq.cli.terminal.AnsiStyle;
import dq.result.Cause;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Lays out a measure's causes: each with its column and count, then where it is, an example, and how to accept it. */
record CauseLines(AnsiStyle style, int width) {
    /** How many causes are shown. The JSON has all. */
    private static final int MAX_SHOWN = 40;

    private static final int MAX_NAME = 28;

    List<String> of(List<Cause> causes) {
        // A column's causes stay together, at the place of its largest.
        Map<String, List<Cause>> bySubject = causes.stream()
                .limit(MAX_SHOWN)
                .collect(Collectors.groupingBy(Cause::subject, LinkedHashMap::new, Collectors.toList()));
        int names = Math.min(
                MAX_NAME,
                bySubject.keySet().stream().mapToInt(AnsiStyle::width).max().orElse(0));
        int digits = causes.stream()
                .mapToInt(cause -> Words.number(cause.rows()).length())
                .max()
                .orElse(0);
        String indent = " ".repeat(2 + names + 3 + digits + 1);
        List<String> lines = new ArrayList<>();
        bySubject.forEach((subject, own) -> {
            if (AnsiStyle.width(subject) > names) {
                lines.add("  " + style.bold(subject));
            }
            for (Cause cause : own) {
                String name = cause.equals(own.get(0)) && AnsiStyle.width(subject) <= names ? subject : "";
                String count = Words.number(cause.rows());
                String what = cause.what().substring(count.length() + 1);
                String head = "  " + style.bold(name) + AnsiStyle.padding(name, names + 3)
                        + AnsiStyle.padding(count, digits) + style.bold(count) + " " + AnsiStyle.safe(what);
                String where =
                        cause.segment() != null && !cause.segment().where().isEmpty()
                                ? style.accent(cause.where())
                                : style.dim(cause.where());
                if (cause.where().isEmpty()) {
                    lines.add(head);
                } else if (indent.length() + AnsiStyle.width(what + ", " + cause.where()) <= width) {
                    lines.add(head + ", " + where);
                } else {
                    lines.addAll(List.of(head, indent + where));
                }
                if (!cause.example().isEmpty()) {
                    lines.add(indent + style.dim(cause.example()));
                }
                if (!cause.accept().isEmpty()) {
                    lines.add(indent + style.dim("accept with  ") + AnsiStyle.safe(cause.accept()));
                }
            }
        });
        if (causes.size() > MAX_SHOWN) {
            lines.add("  "
                    + style.dim("… " + Words.count(causes.size() - MAX_SHOWN, "more cause")
                            + "; --format json has them all"));
        }
        return lines;
    }
}
