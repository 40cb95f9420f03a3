package dq.griffin.config;

import dq.config.ConfigValue;
import dq.config.YamlBuilder;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Builds the {@code stream} section of a streaming job. The window comes from {@code process.interval}, and the grace
 * period from a source's {@code time.range}.
 */
public final class StreamTranslator {
    private StreamTranslator() {}

    /**
     * Returns the {@code stream} section.
     *
     * @param sources the job's data sources, in the same order as {@code griffinSources}
     */
    public static YamlBuilder of(
            GriffinKeys job,
            List<GriffinKeys> sources,
            List<GriffinSource> griffinSources,
            GriffinEnvironment environment) {
        YamlBuilder stream = new YamlBuilder(job.location());
        environment
                .processInterval()
                .ifPresentOrElse(
                        value -> value.as(GriffinKeys::millis)
                                .ifPresent(millis -> stream.put("window", duration(millis), value.location())),
                        () -> job.problem("a streaming job needs --env, with spark.process.interval for its window"));
        IntStream.range(0, sources.size())
                .filter(i -> griffinSources.get(i).start != null)
                .mapToObj(sources::get)
                .max(Comparator.comparing(source -> source.flag("baseline", false)))
                .flatMap(StreamTranslator::grace)
                .ifPresent(millis -> stream.put("grace", duration(millis)));
        List<String> starts = griffinSources.stream()
                .map(griffinSource -> griffinSource.start)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        if (starts.size() > 1) {
            job.problem("topics that differ in auto.offset.reset are not supported; give all the same");
        }
        starts.forEach(start -> stream.put("start", start));
        return stream;
    }

    /**
     * Returns how long Griffin keeps a row that waits for its match. If it keeps none, dq's default applies: Griffin
     * windows by arrival time, and without a grace period the records in flight at a window's end would be late.
     */
    private static Optional<Long> grace(GriffinKeys source) {
        GriffinKeys checkpoint = source.within("checkpoint", "cache");
        List<ConfigValue> range = checkpoint.items("time.range");
        checkpoint.rest();
        return range.stream()
                .findFirst()
                .flatMap(value -> value.as(GriffinKeys::millis))
                .filter(back -> back < 0)
                .map(back -> -back);
    }

    private static String duration(long millis) {
        return millis % 60_000 == 0 ? millis / 60_000 + "m" : millis % 1000 == 0 ? millis / 1000 + "s" : millis + "ms";
    }
}
