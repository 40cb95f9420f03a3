package dq.griffin.config;

import dq.Spelling;
import dq.Words;
import dq.config.ConfigValue;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Griffin's environment file, which holds the sinks and the few Spark settings that affect results. */
public final class GriffinEnvironment {
    /** The Spark settings that change SQL results, each with a pattern for the only value that dq supports. */
    private static final Map<String, String> FIXED = Map.of(
            "spark.sql.session.timeZone", "(Etc/)?(UTC|GMT)|Z|[+-]00:00",
            "spark.sql.ansi.enabled", "false",
            "spark.sql.caseSensitive", "false",
            "spark.sql.parser.escapedStringLiterals", "false");

    private final GriffinKeys keys;
    private final GriffinKeys spark;
    private final GriffinKeys settings;

    public GriffinEnvironment(GriffinKeys keys) {
        this.keys = keys;
        spark = keys.within("spark");
        settings = spark.within("config");
        spark.accept("log.level", "checkpoint.dir", "batch.interval", "process.interval", "init.clear");
        keys.accept("griffin.checkpoint", "info.cache", "cleaner", "sinks", "persist");
        FIXED.forEach((name, own) -> settings.get(name)
                .filter(value -> !value.text().orElse("").matches("(?i)" + own))
                .ifPresent(value -> value.problem("this value of " + name
                        + " is not supported: dq's SQL is in UTC and otherwise has Spark 3's defaults")));
        settings.rest();
    }

    public boolean configuresSpark() {
        return keys.get("spark", "griffin.checkpoint", "info.cache").isPresent();
    }

    /** Returns the host and port of the Hive metastore. */
    String metastore() {
        return settings.text("hive.metastore.uris", "spark.hadoop.hive.metastore.uris")
                .map(uris -> ConnectorTranslator.split(uris).get(0).replaceFirst("^thrift://", ""))
                .orElse("localhost:9083");
    }

    Optional<ConfigValue> processInterval() {
        return spark.get("process.interval");
    }

    /** Returns the sinks that the entries of a job's {@code sinks} select, by name or else by type. */
    public List<GriffinKeys> sinks(List<ConfigValue> wanted, Consumer<String> warnings) {
        List<GriffinKeys> all =
                keys.items("sinks", "persist").stream().map(GriffinKeys::new).toList();
        Set<GriffinKeys> picked = new LinkedHashSet<>();
        for (ConfigValue entry : wanted) {
            String name = entry.text().orElse("");
            List<GriffinKeys> named = all.stream()
                    .filter(sink -> sink.text("name").orElse("").equalsIgnoreCase(name))
                    .toList();
            List<GriffinKeys> found = !named.isEmpty()
                    ? named
                    : all.stream()
                            .filter(sink -> GriffinSink.type(sink.text("type").orElse(""))
                                    .equals(GriffinSink.type(name)))
                            .toList();
            picked.addAll(found);
            if (!found.isEmpty()) {
                continue;
            }
            String lack = keys.location().file() + " has no sink " + Words.quoted(name);
            // Griffin's service lists the standard types in every job, even if the environment lacks them.
            if (GriffinSink.TYPES.contains(GriffinSink.type(name))) {
                warnings.accept(entry.location().says(lack + ", so nothing is sent there"));
            } else {
                entry.problem(lack
                        + Spelling.hint(
                                name,
                                all.stream()
                                        .flatMap(sink -> sink.text("name", "type").stream())
                                        .toList()));
            }
        }
        if (wanted.isEmpty() && !all.isEmpty()) {
            warnings.accept(
                    "the job lists no sinks, so those of " + keys.location().file() + " get nothing");
        }
        picked.forEach(keys::include);
        return List.copyOf(picked);
    }
}
