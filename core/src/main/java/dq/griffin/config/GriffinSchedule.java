package dq.griffin.config;

import static java.util.Objects.requireNonNull;

import dq.Spelling;
import dq.Words;
import dq.config.ConfigValue;
import dq.config.YamlBuilder;
import dq.result.TimeText;
import dq.schedule.Schedule;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job of Griffin's service, which says when a measure runs and which time range of each connector it reads. It is
 * translated into {@code schedule}. Placeholders such as {@code #yyyyMMdd#} become variables of the slice, which is the
 * time range that one scheduled run measures.
 */
public final class GriffinSchedule {
    private static final int MAX_UNITS = 1000;
    private static final long DAY = 86_400_000;
    private static final long HOUR = 3_600_000;
    private static final long MINUTE = 60_000;
    private static final long SECOND = 1000;

    /** The keys of a connector's config that select its data, and so may contain placeholders. */
    private static final List<String> PLACES =
            List.of("where", "paths", "file.path", "file.name", "table.name", "tablename");

    private static final Pattern PLACEHOLDER = Pattern.compile("\\\\#|#((?:\\\\#|[^#])*)#");
    private static final Pattern SURELY_PLACEHOLDER = Pattern.compile("#(?:(?:[yY]{2,4}|MM|dd|HH|mm)[-_/ :]?)+#");
    private static final Pattern OFFSET = Pattern.compile("(?:GMT|UTC)([+-]\\d{1,2})(?::?(\\d\\d))?");

    /** A time range in milliseconds, whose start is relative to the time when the schedule fires. */
    private record Segment(GriffinKeys keys, long begin, long length) {}

    private final @Nullable GriffinKeys job;
    private final Map<String, Segment> segments = new LinkedHashMap<>();
    private final Set<String> connectors = new LinkedHashSet<>();
    private final Set<String> awaited = new LinkedHashSet<>();
    private final ZoneId zone;
    private final @Nullable Segment baseline;

    /**
     * The unit, in milliseconds, that the slice's start is rounded down to. Griffin does not round, so the unit must be
     * at least as fine as anything that a placeholder can show.
     */
    private long grain = DAY;

    /** Reads the service's job. If the job is null, the schedule does nothing but reject placeholders. */
    public GriffinSchedule(@Nullable GriffinKeys job) {
        this.job = job;
        zone = job == null ? ZoneOffset.UTC : zone(job, "cron.time.zone", ZoneOffset.UTC);
        List<Segment> listed = job == null
                ? List.of()
                : job.each("data.segments").stream().map(this::segment).toList();
        List<Segment> baselines = listed.stream()
                .filter(segment -> segment.keys().flag("as.baseline", false))
                .toList();
        baseline =
                Stream.concat(baselines.stream(), listed.stream()).findFirst().orElse(null);
    }

    private Segment segment(GriffinKeys keys) {
        GriffinKeys range = keys.within("segment.range");
        long begin = millis(range, "begin").orElse(-HOUR);
        long length = millis(range, "length").orElse(HOUR);
        Segment segment = new Segment(keys, begin + Math.min(0, length), Math.abs(length));
        keys.requireText("data.connector.name").ifPresent(name -> segments.put(name, segment));
        return segment;
    }

    private static Optional<Long> millis(GriffinKeys keys, String key) {
        return keys.text(key)
                .flatMap(any -> keys.get(key))
                .flatMap(value -> value.as(text -> {
                    long millis = GriffinKeys.millis(text.replaceFirst("(?i)(?<=day|hour|minute|second)s$", ""));
                    if (millis % SECOND != 0) {
                        throw new IllegalArgumentException(key + " must be whole seconds, not " + Words.quoted(text));
                    }
                    return millis;
                }));
    }

    /** Reads a time zone. Griffin's UI writes offsets as GMT+8:00 or GMT+8, and may add names in parentheses. */
    private static ZoneId zone(GriffinKeys keys, String key, ZoneId byDefault) {
        return keys.text(key)
                .flatMap(any -> keys.get(key))
                .flatMap(value -> value.as(text -> {
                    String name = text.replaceFirst("\\(.*\\)", "").strip();
                    return Schedule.zoneOf(OFFSET.matcher(name)
                                    .replaceFirst(offset -> offset.group(1).replaceFirst("(?<=[+-])(?=\\d$)", "0") + ":"
                                            + Objects.requireNonNullElse(offset.group(2), "00")))
                            .normalized();
                }))
                .orElse(byDefault);
    }

    public boolean hasSlice() {
        return baseline != null;
    }

    /** Returns the job's name. Griffin stores metrics under this name instead of the measure's. */
    public Optional<String> name() {
        return Optional.ofNullable(job).flatMap(keys -> keys.text("job.name"));
    }

    /** Replaces the placeholders in a connector's config with variables, and records the files to wait for. */
    void fill(GriffinKeys connector, GriffinKeys config) {
        String name = connector.text("name").orElse("");
        connectors.add(name);
        Segment segment = segments.get(name);
        if (segment == null) {
            PLACES.forEach(key -> config.rewrite(key, this::refusePlaceholders));
            return;
        }
        List<Long> shifts = shifts(connector, segment);
        ZoneId own = zone(connector, "data.time.zone", zone);
        Function<String, List<String>> copies = text -> shifts.stream()
                .map(shift -> withVariables(text, shift, own))
                .distinct()
                .toList();
        PLACES.forEach(key -> config.rewrite(key, text -> joined(key, copies.apply(text))));
        for (GriffinKeys predicate : connector.each("predicates")) {
            if (!predicate
                    .requireText("type")
                    .map(Spelling::fold)
                    .orElse("file.exist")
                    .equals("file.exist")) {
                predicate.problem("the only predicate that is supported is file.exist");
                continue;
            }
            GriffinKeys file = predicate.within("config");
            String root = file.text("root.path").orElse("");
            file.requireText("path").stream()
                    .flatMap(paths -> ConnectorTranslator.split(paths).stream())
                    .forEach(path -> awaited.addAll(copies.apply(root + path)));
        }
    }

    /** Rejects a placeholder that cannot be filled in. It would match no row, and the job would pass on no data. */
    private String refusePlaceholders(String text) {
        Matcher found = SURELY_PLACEHOLDER.matcher(text);
        if (found.find()) {
            throw new IllegalArgumentException(found.group() + " stands for a time, which "
                    + (job == null
                            ? "Griffin's service fills in; pass its job with --job"
                            : "no entry of the job's data.segments gives this connector"));
        }
        return text;
    }

    /** Returns the offset of each {@code data.unit} of the segment from the slice's start, in milliseconds. */
    private List<Long> shifts(GriffinKeys connector, Segment segment) {
        long unit = millis(connector, "data.unit").map(Math::abs).orElse(0L);
        long count = unit == 0 ? 1 : Math.max(1, segment.length() / unit);
        if (count > MAX_UNITS) {
            connector.problem(
                    "its segment has over " + Words.number(MAX_UNITS) + " of its data.unit; choose a longer unit");
        }
        long first = segment.begin() - requireNonNull(baseline).begin();
        return LongStream.range(0, Math.min(count, MAX_UNITS))
                .mapToObj(index -> first + index * unit)
                .toList();
    }

    private String withVariables(String text, long shift, ZoneId own) {
        return PLACEHOLDER.matcher(text).replaceAll(found -> {
            if (found.group(1) == null) {
                return "#";
            }
            String pattern = found.group(1).replace("\\#", "'#'");
            // Griffin's UI suggests YYYY, the week-based year, which is wrong for some days around New Year.
            pattern = pattern.contains("w") ? pattern : pattern.replace('Y', 'y');
            String letters = pattern.replaceAll("'[^']*'", "");
            refine(shift);
            refine(
                    letters.matches(".*[sS].*")
                            ? SECOND
                            : letters.contains("m") || !own.equals(zone)
                                    ? MINUTE
                                    : letters.matches(".*[HhKka].*") ? HOUR : DAY);
            return Matcher.quoteReplacement("${slice.start"
                    + (shift == 0 ? "" : (shift > 0 ? "+" : "") + span(shift, unitOf(shift))) + "|" + pattern
                    + (own.equals(zone) ? "" : "|" + TimeText.label(own)) + "}");
        });
    }

    private static String joined(String key, List<String> copies) {
        if (copies.size() == 1) {
            return copies.get(0);
        }
        if (!key.equals("where")) {
            throw new IllegalArgumentException("only where can take in several of data.unit, and not " + key
                    + "; make data.unit as long as the segment");
        }
        return ConnectorTranslator.any(String.join(",", copies));
    }

    private void refine(long millis) {
        grain = Math.min(grain, unitOf(millis));
    }

    private static long unitOf(long millis) {
        return LongStream.of(DAY, HOUR, MINUTE)
                .filter(unit -> millis % unit == 0)
                .findFirst()
                .orElse(SECOND);
    }

    private static String span(long millis, long unit) {
        return millis / unit + (unit == DAY ? "d" : unit == HOUR ? "h" : unit == MINUTE ? "m" : "s");
    }

    /** Adds {@code schedule}, unless the job is a stream. Call it after {@link #fill} has seen every connector. */
    public void addTo(YamlBuilder rules, RuleFileBuilder ruleFile) {
        if (job == null) {
            return;
        }
        job.accept("job.type", "measure.id", "metric.name", "quartz.name", "quartz.group", "job.state");
        segments.forEach((name, segment) -> {
            if (!connectors.contains(name)) {
                segment.keys()
                        .problem("no connector is called " + Words.quoted(name) + Spelling.hint(name, connectors));
            }
        });
        GriffinKeys retries = job.within("predicate.config").within("checkdonefile.schedule");
        long interval = millis(retries, "interval").orElse(5 * MINUTE);
        long wait = interval * retries.get("repeat").flatMap(ConfigValue::count).orElse(12);
        if (ruleFile.streaming) {
            job.accept("cron.expression");
            return;
        }
        YamlBuilder schedule = new YamlBuilder(job.location());
        job.require("cron.expression")
                .ifPresent(cron -> schedule.put("cron", cron.text().orElse(""), cron.location()));
        schedule.put("zone", TimeText.label(zone));
        if (baseline != null) {
            refine(baseline.begin());
            refine(baseline.length());
            schedule.put(
                    "slice",
                    new YamlBuilder(baseline.keys().location())
                            .put("begin", span(baseline.begin(), unitOf(baseline.begin())))
                            .put("length", span(Math.max(grain, baseline.length()), grain)));
        }
        if (!awaited.isEmpty()) {
            schedule.putTexts("wait-for-files", List.copyOf(awaited)).put("max-wait", span(wait, unitOf(wait)));
        }
        rules.put("schedule", schedule);
    }

    /** Warns about each key of the job that has no effect. */
    public void warnAboutUnreadKeys(Consumer<String> warnings) {
        if (job != null) {
            job.warnAboutUnreadKeys(warnings);
        }
    }
}
