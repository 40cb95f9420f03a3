package dq.griffin;

import dq.Address;
import dq.Spelling;
import dq.Words;
import dq.sink.Sinks;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One of an environment's sinks. */
sealed interface Outlet {
    List<String> TYPES = List.of("console", "hdfs", "elasticsearch");

    record Console() implements Outlet {}

    /**
     * A folder, on HDFS or not.
     *
     * @param mostLines of each kind of record
     */
    record Folder(String path, Address address, long mostLines, long linesPerFile) implements Outlet {
        private static final int LONGEST_FILE = 1_000_000;
    }

    /** An index, and the mapping type that Elasticsearch had in its addresses before version 7. */
    record Index(String path, Address.Index address, String type) implements Outlet {
        private static final Pattern API = Pattern.compile("(https?://[^/]+(?:/[^/?#]+)+)/([\\w.-]+)/?");
    }

    /** A type's name, whichever of its aliases is given. */
    static String type(String name) {
        return switch (Keys.kind(name)) {
            case "log" -> "console";
            case "es", "http" -> "elasticsearch";
            default -> Keys.kind(name);
        };
    }

    static Optional<Outlet> read(Keys sink, Path folder) {
        Keys config = sink.within("config");
        // What these set, dq decides for itself.
        config.accept("max.log.lines", "numRows", "truncate", "method", "connection.timeout", "retry");
        return sink.require("type")
                .flatMap(value -> value.as(name -> switch (type(name)) {
                    case "console" -> Optional.<Outlet>of(new Console());
                    case "hdfs" ->
                        config.require("path").flatMap(path -> path.as(text -> folder(text, config, folder)));
                    case "elasticsearch" -> config.require("api").flatMap(api -> api.as(text -> index(text, folder)));
                    default ->
                        throw new IllegalArgumentException("the sink type " + Words.quoted(name) + " is not supported"
                                + Spelling.hint(name, TYPES));
                }))
                .flatMap(read -> read);
    }

    private static Outlet folder(String path, Keys config, Path base) {
        Address address = Sinks.address(path, base);
        if (!address.isPath()) {
            throw new IllegalArgumentException("the path of an HDFS sink is a folder, on hdfs:// or on local disk");
        }
        long most = whole(config, "max.persist.lines").orElse(-1L);
        long perFile = whole(config, "max.lines.per.file").orElse(10_000L);
        if (perFile < 1) {
            config.problem("max.lines.per.file must be 1 or more");
        }
        return new Folder(path, address, most < 0 ? Long.MAX_VALUE : most, Math.min(perFile, Folder.LONGEST_FILE));
    }

    private static Optional<Long> whole(Keys config, String key) {
        return config.get(key)
                .flatMap(value -> value.as(text -> {
                    if (!text.matches("-?\\d{1,18}")) {
                        throw new IllegalArgumentException(key + " must be a whole number, not " + Words.quoted(text));
                    }
                    return Long.valueOf(text);
                }));
    }

    private static Outlet index(String api, Path base) {
        Matcher parts = Index.API.matcher(api);
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "an api is supported only in Elasticsearch's form, http://HOST:PORT/INDEX/TYPE");
        }
        String path = "elasticsearch+" + parts.group(1);
        return new Index(path, (Address.Index) Sinks.address(path, base), parts.group(2));
    }
}
