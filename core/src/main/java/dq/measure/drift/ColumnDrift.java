package dq.measure.drift;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dq.Words;
import dq.stats.Timeline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Compares one column with its earlier summaries. It reports the most telling of the findings that one change causes. */
final class ColumnDrift {
    /** About how many shares are tested for a column. Chance is divided among them. */
    static final int TESTS = 30;

    private static final int MAX_NAMED = 3;
    private static final int MAX_BARS = 10;

    private final String name;
    private final ColumnSummary now;
    private final Timeline<ColumnSummary> past;
    private final ShareTest test;
    private final String usually;

    ColumnDrift(String name, ColumnSummary now, Timeline<ColumnSummary> past, ShareTest test, String usually) {
        this.name = name;
        this.now = now;
        this.past = past;
        this.test = test;
        this.usually = usually;
    }

    List<Finding> findings() {
        Optional<Finding> nulls = moved(summary -> ShareTest.Share.of(summary.nulls(), summary.rows()))
                .map(move -> finding(
                        Finding.Kind.NULLS,
                        move.describe("are null", usually),
                        List.of(new Finding.Bar("null", move.usual(), move.now()))));
        Timeline<ColumnSummary> typed = past.map(summary -> Optional.of(summary).filter(some -> some.sampled() > 0));
        if (now.sampled() == 0 || typed.size() == 0) {
            return nulls.stream().toList();
        }
        if (!TableDrift.isUsual(typed, summary -> summary.type().equals(now.type()))) {
            // A column that is half numbers may tip either way, so the share that decides must have moved too.
            String before = typed.values().stream()
                    .map(ColumnSummary::type)
                    .filter(type -> !type.equals(now.type()))
                    .findFirst()
                    .orElseThrow();
            if ((before + now.type()).matches(".*(object|array).*")
                    || traits(Finding.Kind.SCHEMA, List.of(Trait.NUMBER, Trait.TIME, Trait.DATE))
                            .isPresent()) {
                return Stream.concat(
                                nulls.stream(),
                                Stream.of(finding(
                                        Finding.Kind.SCHEMA,
                                        "is of type " + now.type() + ", " + usually + " " + before,
                                        List.of())))
                        .toList();
            }
        }
        // Most traits of a number or a time follow from its size, which may be moving for good reasons.
        List<Finding> values = switch (now.type()) {
            case "number" ->
                moved(ColumnSummary::numbers, Finding.Kind.DISTRIBUTION, "")
                        .or(() -> traits(Finding.Kind.DISTRIBUTION, List.of(Trait.ZERO, Trait.NINES, Trait.NEGATIVE)))
                        .or(() -> traits(Finding.Kind.FORMAT, List.of(Trait.NUMBER, Trait.ZEROS, Trait.DOT)))
                        .or(this::categories)
                        .stream()
                        .toList();
            case "time" ->
                traits(Finding.Kind.DISTRIBUTION, List.of(Trait.NO_DATE))
                        .or(() -> traits(
                                Finding.Kind.FORMAT,
                                List.of(Trait.TIME, Trait.DATE, Trait.SLASH, Trait.COLON, Trait.SPACE)))
                        .stream()
                        .toList();
            case "array" ->
                moved(ColumnSummary::lengths, Finding.Kind.DISTRIBUTION, " elements").stream()
                        .toList();
            default -> text();
        };
        return Stream.of(nulls.stream(), values.stream(), duplicates().stream())
                .flatMap(found -> found)
                .toList();
    }

    private List<Finding> text() {
        Optional<Finding> categories = categories();
        Supplier<Optional<Finding>> format = () -> traits(Finding.Kind.FORMAT, List.of(Trait.values()))
                .or(() -> moved(ColumnSummary::lengths, Finding.Kind.FORMAT, " characters"));
        if (now.values().isEmpty()) {
            return format.get().or(this::variety).stream().toList();
        }
        // Among few values, the format follows from the mix. It is news only if several values have been respelt.
        return categories.isPresent()
                        && categories.get().kind() == Finding.Kind.CATEGORY
                        && novel(now, listed().entries()).size() > 1
                ? Stream.concat(categories.stream(), format.get().stream()).toList()
                : categories.stream().toList();
    }

    Finding finding(Finding.Kind kind, String detail, List<Finding.Bar> bars) {
        return new Finding(kind, name, detail, bars);
    }

    private Optional<ShareTest.Move> moved(Function<ColumnSummary, ShareTest.Share> share) {
        return test.moved(share.apply(now), past.map(share.andThen(Optional::of)), 0);
    }

    private Optional<Finding> moved(Function<ColumnSummary, Percentiles> part, Finding.Kind kind, String unit) {
        return new NumberDrift(this, part, now, past, test).finding(kind, unit, usually);
    }

    /** Reports the one of these traits whose share has moved most. */
    private Optional<Finding> traits(Finding.Kind kind, List<Trait> traits) {
        Map<Trait, ShareTest.Move> moves = new EnumMap<>(Trait.class);
        traits.forEach(trait -> moved(summary -> ShareTest.Share.of(summary.count(trait), summary.sampled()))
                .ifPresent(move -> moves.put(trait, move)));
        return moves.entrySet().stream()
                .max(Comparator.comparingDouble(move -> move.getValue().size()))
                .map(most -> finding(
                        kind,
                        most.getValue().describe(most.getKey().words, usually),
                        moves.entrySet().stream()
                                .map(move -> new Finding.Bar(
                                        move.getKey().words,
                                        move.getValue().usual(),
                                        move.getValue().now()))
                                .toList()));
    }

    private Optional<Finding> duplicates() {
        Function<ColumnSummary, ShareTest.Share> share =
                summary -> ShareTest.Share.of(summary.repeats(), summary.present());
        return now.type().matches("object|array") || !TableDrift.isUsual(past, summary -> summary.repeats() == 0)
                ? Optional.empty()
                : test.appeared(share.apply(now), past.map(share.andThen(Optional::of)))
                        .map(move -> finding(
                                Finding.Kind.DUPLICATES,
                                Words.number(now.repeats()) + " values repeat another (" + ShareTest.percent(move.now())
                                        + "), " + usually + " none",
                                List.of()));
    }

    /** Reports a column of few values that now has too many to list. */
    private Optional<Finding> variety() {
        long most = past.sinceAccepted().latest(Timeline.MIN_LENGTH).values().stream()
                .mapToLong(ColumnSummary::distinct)
                .sorted()
                .skip(Math.min(past.sinceAccepted().size(), Timeline.MIN_LENGTH) / 2)
                .findFirst()
                .orElseThrow();
        return now.distinct() > 3 * most + 20
                        && !TableDrift.isUsual(past, summary -> summary.values().isEmpty())
                ? Optional.of(finding(
                        Finding.Kind.CATEGORY,
                        "has " + Words.number(now.distinct()) + " different values, " + usually + " "
                                + Words.number(most),
                        List.of()))
                : Optional.empty();
    }

    private Timeline<ColumnSummary> listed() {
        return past.map(
                summary -> Optional.of(summary).filter(some -> !some.values().isEmpty()));
    }

    /** Returns a run's values that are not known from the others: one bad run must not make a value known. */
    private static List<String> novel(ColumnSummary run, List<Timeline.Entry<ColumnSummary>> others) {
        // With nothing else to go by, the values that occur once stand for those that may be unseen.
        return run.values().keySet().stream()
                .filter(value -> others.isEmpty()
                        ? run.values().getOrDefault(value, 0L) == 1
                        : others.stream()
                                        .filter(other -> other.value().values().containsKey(value))
                                        .mapToInt(other -> other.accepted() ? 2 : 1)
                                        .sum()
                                < Math.min(2, others.size()))
                .toList();
    }

    private static ShareTest.Share share(ColumnSummary run, List<String> values) {
        return ShareTest.Share.of(
                values.stream()
                        .mapToLong(value -> run.values().getOrDefault(value, 0L))
                        .sum(),
                run.sampled());
    }

    /** Returns the share of each earlier run's rows whose value the other runs do not know. */
    private static Timeline<ShareTest.Share> novelty(Timeline<ColumnSummary> runs) {
        return new Timeline<>(
                runs.now(),
                runs.zone(),
                runs.entries().stream()
                        .map(run -> new Timeline.Entry<>(
                                run.epoch(),
                                share(
                                        run.value(),
                                        novel(
                                                run.value(),
                                                runs.entries().stream()
                                                        .filter(other -> other.epoch() != run.epoch())
                                                        .toList())),
                                false))
                        .toList());
    }

    private Optional<Finding> categories() {
        Timeline<ColumnSummary> listed = listed();
        if (now.values().isEmpty() || 2 * listed.size() <= past.size()) {
            return Optional.empty();
        }
        // A batch's name, or the like, is new in every run.
        Timeline<ShareTest.Share> novelty = novelty(listed);
        if (NumberDrift.usual(novelty, ShareTest.Share::value) > 0.5
                || NumberDrift.isSerial(List.of(now, listed.values().get(0)))) {
            return Optional.empty();
        }
        List<String> novel = novel(now, listed.entries());
        Optional<ShareTest.Move> appeared = test.appeared(share(now, novel), novelty);
        Map<String, Finding.Bar> bars = new TreeMap<>();
        Map<String, ShareTest.Move> moves = new TreeMap<>();
        Stream.concat(Stream.of(now), listed.values().stream())
                .flatMap(run -> run.values().keySet().stream())
                .distinct()
                .forEach(value -> {
                    Timeline<ShareTest.Share> shares = listed.map(run -> Optional.of(share(run, List.of(value))));
                    ShareTest.Share own = share(now, List.of(value));
                    Optional<ShareTest.Move> move =
                            novel.contains(value) ? Optional.empty() : test.moved(own, shares, 0);
                    move.ifPresent(found -> moves.put(value, found));
                    bars.put(
                            value,
                            new Finding.Bar(
                                    value,
                                    move.map(ShareTest.Move::usual)
                                            .orElseGet(() -> NumberDrift.usual(shares, ShareTest.Share::value)),
                                    own.value()));
                });
        List<Finding.Bar> shown = bars.values().stream()
                .sorted(Comparator.comparingDouble(bar -> -Math.abs(bar.now() - bar.usual())))
                .limit(MAX_BARS)
                .sorted(Comparator.comparingDouble(bar -> -bar.usual()))
                .toList();
        List<String> vanished = moves.keySet().stream()
                .filter(value -> !now.values().containsKey(value))
                .toList();
        List<String> news = new ArrayList<>();
        appeared.ifPresent(
                move -> news.add(named(novel) + " new (" + ShareTest.percent(move.now()) + " of the values)"));
        if (!vanished.isEmpty()) {
            news.add(named(vanished) + " gone (" + usually + " "
                    + ShareTest.percent(vanished.stream()
                            .mapToDouble(
                                    value -> requireNonNull(moves.get(value)).usual())
                            .sum())
                    + ")");
        }
        return !news.isEmpty()
                ? Optional.of(finding(Finding.Kind.CATEGORY, String.join("; ", news), shown))
                : moves.entrySet().stream()
                        .max(Comparator.comparingDouble(move -> move.getValue().size()))
                        .map(most -> finding(
                                Finding.Kind.DISTRIBUTION,
                                most.getValue().describe("are " + Words.quoted(most.getKey()), usually),
                                shown));
    }

    private static String named(List<String> values) {
        return values.stream().limit(MAX_NAMED).map(Words::quoted).collect(joining(", "))
                + (values.size() > MAX_NAMED ? " and " + (values.size() - MAX_NAMED) + " more" : "")
                + (values.size() == 1 ? " is" : " are");
    }
}
