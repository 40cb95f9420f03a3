package dq.griffin.config;

import dq.Spelling;
import dq.Words;
import dq.io.Address;
import dq.sink.Sinks;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A sink defined in Griffin's environment file. */
public sealed interface GriffinSink {
    List<String> TYPES = List.of("console", "hdfs", "elasticsearch", "mongo");

    record Console() implements GriffinSink {}

    /**
     * A folder on HDFS or on local disk.
     *
     * @param maxLines the most lines to write for each kind of record
     */
    record Folder(String path, Address address, long maxLines, long linesPerFile) implements GriffinSink {
        private static final int MAX_LINES_PER_FILE = 1_000_000;
    }

    /** An Elasticsearch index, with the mapping type that was part of its URLs before version 7. */
    record Index(String path, Address.Index address, String type) implements GriffinSink {
        private static final Pattern API = Pattern.compile("(https?://[^/]+(?:/[^/?#]+)+)/([\\w.-]+)/?");
    }

    /** A MongoDB collection. */
    record Collection(Address.ConnectorAddress address) implements GriffinSink {}

    /** Returns the standard name of a sink type, given any of its aliases. */
    static String type(String name) {
        return switch (GriffinKeys.kind(name)) {
            case "log" -> "console";
            case "es", "http" -> "elasticsearch";
            case "mongodb" -> "mongo";
            default -> GriffinKeys.kind(name);
        };
    }

    static Optional<GriffinSink> read(GriffinKeys sink, Path folder) {
        GriffinKeys config = sink.within("config");
        // These settings are ignored, because dq decides them itself.
        config.accept("max.log.lines", "numRows", "truncate", "method", "connection.timeout", "retry", "over.time");
        return sink.require("type")
                .flatMap(value -> value.as(name -> switch (type(name)) {
                    case "console" -> Optional.<GriffinSink>of(new Console());
                    case "hdfs" ->
                        config.require("path").flatMap(path -> path.as(text -> folder(text, config, folder)));
                    case "elasticsearch" -> config.require("api").flatMap(api -> api.as(text -> index(text, folder)));
                    case "mongo" -> Optional.of(collection(config, folder));
                    default ->
                        throw new IllegalArgumentException("the sink type " + Words.quoted(name) + " is not supported"
                                + Spelling.hint(name, TYPES));
                }))
                .flatMap(read -> read);
    }

    private static GriffinSink folder(String path, GriffinKeys config, Path base) {
        Address address = Sinks.address(path, base);
        if (!address.isPath()) {
            throw new IllegalArgumentException("the path of an HDFS sink is a folder, on hdfs:// or on local disk");
        }
        long most = whole(config, "max.persist.lines").orElse(-1L);
        long perFile = whole(config, "max.lines.per.file").orElse(10_000L);
        if (perFile < 1) {
            config.problem("max.lines.per.file must be 1 or more");
        }
        return new Folder(
                path, address, most < 0 ? Long.MAX_VALUE : most, Math.min(perFile, Folder.MAX_LINES_PER_FILE));
    }

    /** Joins Griffin's three keys into one address. The database in the URL is the one to log in to. */
    private static GriffinSink collection(GriffinKeys config, Path base) {
        MatchResult url = Pattern.compile("(?s)(mongodb(?:\\+srv)?://)?([^/?]*)/?([^?]*)\\??(.*)")
                .matcher(config.requireText("url").orElse("").strip())
                .results()
                .findFirst()
                .orElseThrow();
        List<String> options = new ArrayList<>(url.group(4).isEmpty() ? List.of() : List.of(url.group(4)));
        if (url.group(2).contains("@") && !url.group(4).contains("authSource=")) {
            options.add("authSource=" + (url.group(3).isEmpty() ? "admin" : url.group(3)));
        }
        String address = Objects.requireNonNullElse(url.group(1), "mongodb://") + url.group(2) + "/"
                + config.requireText("database").orElse("") + "."
                + config.requireText("collection").orElse("")
                + (options.isEmpty() ? "" : "?" + String.join("&", options));
        return new Collection((Address.ConnectorAddress) Address.parse(address, base));
    }

    private static Optional<Long> whole(GriffinKeys config, String key) {
        return config.get(key)
                .flatMap(value -> value.as(text -> {
                    if (!text.matches("-?\\d{1,18}")) {
                        throw new IllegalArgumentException(key + " must be a whole number, not " + Words.quoted(text));
                    }
                    return Long.valueOf(text);
                }));
    }

    private static GriffinSink index(String api, Path base) {
        Matcher parts = Index.API.matcher(api);
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "an api is supported only in Elasticsearch's form, http://HOST:PORT/INDEX/TYPE");
        }
        String path = "elasticsearch+" + parts.group(1);
        return new Index(path, (Address.Index) Sinks.address(path, base), parts.group(2));
    }
}
