package dq.format.csv;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dq.RunException;
import dq.ScratchFolder;
import dq.engine.duckdb.DuckDb;
import dq.format.csv.CsvRows.CsvRow;
import dq.format.csv.CsvRows.Line;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The delimiter, quote and title rows of a CSV file, and the code that detects them.
 *
 * @param titles the number of non-empty rows above the header
 * @param doubtful whether the first row, which is used as the header, could also be a title
 */
record CsvLayout(char delimiter, char quote, int titles, boolean doubtful) {
    /**
     * The option sets for DuckDB's sniffer, which silently misreads small and ragged files. In strict mode it finds a
     * title but reads a ragged file as one column, and in tolerant mode it does the opposite. So each mode only
     * proposes a layout, and every proposal is tried on the sample.
     */
    private static final List<String> SNIFFS =
            List.of("", ", ignore_errors = true", ", null_padding = true, strict_mode = false");

    private record Proposal(char delimiter, char quote, int titles) {}

    /** A candidate layout, with scores for how well it fits the sample. */
    private record Trial(CsvLayout layout, long named, boolean tabular, double regular) {}

    /**
     * Detects the parts of the layout that the source's keys do not specify.
     *
     * @param sample the first lines, after those that {@code skip} covers
     * @param names the columns that the rules name, which help to distinguish the header from a title
     */
    static CsvLayout detect(
            CsvOptions options,
            char usualDelimiter,
            List<Line> sample,
            Set<String> names,
            DuckDb database,
            ScratchFolder scratch)
            throws IOException {

        Optional<CsvLayout> evident = evident(options, sample, names);
        if (evident.isPresent()) {
            return evident.get();
        }
        Set<Proposal> proposals = new LinkedHashSet<>();
        proposals.add(new Proposal(usualDelimiter, '"', 0));
        if (options.decimalSeparator() != null && options.decimalSeparator() == ',') {
            proposals.add(new Proposal(';', '"', 0));
        }
        if (!sample.isEmpty() && (options.delimiter() == null || options.quote() == null)) {
            proposals.addAll(sniff(sample, database, scratch));
        }
        List<Trial> trials = new ArrayList<>();
        for (Proposal proposal : proposals) {
            char delimiter = Objects.requireNonNullElse(options.delimiter(), proposal.delimiter());
            char quote = Objects.requireNonNullElse(options.quote(), proposal.quote());
            if (delimiter != quote) {
                attempt(new Proposal(delimiter, quote, proposal.titles()), options, sample, names)
                        .ifPresent(trials::add);
            }
        }
        // On a tie the earlier trial wins, which favours the format's default delimiter.
        Trial best = Collections.max(
                trials,
                Comparator.comparingLong(Trial::named)
                        .thenComparing(Trial::tabular)
                        .thenComparingDouble(Trial::regular));
        CsvLayout layout = best.layout();
        // A file that reads as one column may really be a title above a table with another delimiter.
        boolean doubtful = best.named() == 0
                && layout.titles() == 0
                && trials.stream()
                        .map(Trial::layout)
                        .anyMatch(other ->
                                other.doubtful() && (!best.tabular() || other.delimiter() == layout.delimiter()));
        return new CsvLayout(layout.delimiter(), layout.quote(), layout.titles(), doubtful);
    }

    /**
     * Returns the layout without asking the sniffer, which takes longer than reading a small file. This is possible if
     * the first line has one kind of delimiter, every row is as wide as it, and no cell starts with an apostrophe.
     */
    private static Optional<CsvLayout> evident(CsvOptions options, List<Line> sample, Set<String> names)
            throws IOException {
        int[] delimiters = sample.isEmpty()
                ? new int[0]
                : ",;|\t"
                        .chars()
                        .filter(sign -> sample.get(0).text().indexOf(sign) >= 0)
                        .toArray();
        if (delimiters.length != 1 || options.delimiter() != null || options.quote() != null) {
            return Optional.empty();
        }
        char delimiter = (char) delimiters[0];
        if (sample.stream().anyMatch(line -> (delimiter + line.text()).contains(delimiter + "'"))) {
            return Optional.empty();
        }
        // A line with another delimiter could be the header, under a title that happens to be as wide.
        return attempt(new Proposal(delimiter, '"', 0), options, sample, names)
                .filter(trial -> trial.tabular()
                        && trial.regular() >= 1
                        && !trial.layout().doubtful())
                .filter(trial -> !options.header() || trial.named() > 0 || names.isEmpty())
                .map(Trial::layout);
    }

    private static List<Proposal> sniff(List<Line> sample, DuckDb database, ScratchFolder scratch) throws IOException {
        String text = sample.stream()
                .map(line -> line.text().replaceFirst("[\r\n]+\\z", "\n"))
                .filter(line -> !line.isBlank())
                .collect(joining());
        Path file = Files.writeString(scratch.newPath("csv"), text);
        List<Proposal> proposals = new ArrayList<>();
        for (String mode : SNIFFS) {
            try {
                database.query(
                        "SELECT Delimiter, Quote, SkipRows FROM sniff_csv(%s, header = true, all_varchar = true, comment = ''%s)"
                                .formatted(database.file(file), mode),
                        row -> {
                            char delimiter = requireNonNull(row.text(0)).charAt(0);
                            proposals.add(new Proposal(delimiter, '"', (int) row.count(2)));
                            if ("'".equals(row.text(1)) && !text.contains("\"")) {
                                proposals.add(new Proposal(delimiter, '\'', (int) row.count(2)));
                            }
                        });
            } catch (RunException noProposal) {
                // This mode cannot make sense of the sample. The other modes and the format's default remain.
            }
        }
        return proposals;
    }

    /** Parses the sample with a proposal and scores it. Returns empty if it mistakes apostrophes for quotes. */
    private static Optional<Trial> attempt(Proposal proposal, CsvOptions options, List<Line> sample, Set<String> names)
            throws IOException {
        List<CsvRow> rows = new ArrayList<>();
        BitSet afterGap = new BitSet();
        Iterator<Line> lines = sample.iterator();
        CsvRows parser =
                new CsvRows(() -> lines.hasNext() ? lines.next() : null, proposal.delimiter(), proposal.quote());
        for (CsvRow row = parser.next(); row != null; row = parser.next()) {
            if (row.isNoRecord()) {
                afterGap.set(rows.size());
            } else {
                rows.add(row);
            }
        }
        if (rows.isEmpty()) {
            return Optional.of(new Trial(new CsvLayout(proposal.delimiter(), proposal.quote(), 0, false), 0, false, 0));
        }
        if (options.quote() == null && proposal.quote() == '\'' && mergesMoreThanItQuotes(rows, proposal.delimiter())) {
            return Optional.empty();
        }
        CsvTitles titles = options.header() && options.skip() == null
                ? CsvTitles.find(rows, afterGap, names, proposal.titles())
                : CsvTitles.NONE;
        CsvRow header = rows.get(titles.count());
        List<CsvRow> body = rows.subList(titles.count(), rows.size());
        double regular = body.stream()
                        .filter(row -> row.cells.length == header.cells.length)
                        .count()
                / (double) rows.size();
        // Cells that are still enclosed in single quotes were parsed with the wrong quote character.
        boolean unquoted = body.stream()
                .flatMap(row -> Stream.of(row.cells))
                .noneMatch(cell -> cell != null && cell.matches("'.*'"));
        boolean clean =
                unquoted && header.cells.length > 1 && Stream.of(header.cells).allMatch(Objects::nonNull);
        return Optional.of(new Trial(
                new CsvLayout(proposal.delimiter(), proposal.quote(), titles.count(), titles.doubtful()),
                CsvTitles.named(header, names),
                header.cells.length > 1 && (titles.count() == 0 || body.size() > 1),
                regular + (clean ? 1e-6 : 0)));
    }

    /**
     * Returns whether quoting with apostrophes joins more lines than it correctly quotes rows. Apostrophes that start
     * one cell and end a later one can enclose whole rows, and the result still looks regular.
     */
    private static boolean mergesMoreThanItQuotes(List<CsvRow> rows, char delimiter) {
        long merged = 0;
        long quoted = 0;
        for (CsvRow row : rows) {
            String text = row.text();
            if (row.shareOfWholeLines(delimiter) > 0.5) {
                merged += text.lines().count() - 1;
            } else if (row.fault == null && (text.startsWith("'") || text.contains(delimiter + "'"))) {
                quoted++;
            }
        }
        return merged > quoted;
    }
}
