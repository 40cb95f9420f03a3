package dq.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.Plugins;
import dq.RunException;
import dq.UsageException;
import dq.Words;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A location where records are read or written. Flags, sources and sinks all use the same syntax. */
public sealed interface Address {
    /** Standard input or output. */
    record StandardStream() implements Address {
        @Override
        public String toString() {
            return "-";
        }
    }

    record File(Path path) implements Address {
        @Override
        public String toString() {
            return path.toString();
        }

        /** Returns whether both paths name the same existing regular file, so that writing one destroys the other. */
        public boolean isSameAs(Path other) {
            try {
                return Files.isRegularFile(path) && Files.exists(other) && Files.isSameFile(path, other);
            } catch (IOException e) {
                throw RunException.of("read " + path, e);
            }
        }
    }

    /** A Kafka topic. If {@code servers} is null, the topic is on the default broker. */
    record Topic(@Nullable String servers, String name) implements Address {
        private static final Pattern NAME = Pattern.compile("[A-Za-z0-9._-]{1,249}");
        private static final Pattern SERVER = Pattern.compile("([A-Za-z0-9._-]+|\\[[0-9a-fA-F:]+]):\\d{1,5}");

        public Topic {
            if (servers != null && !Stream.of(servers.split(",", -1)).allMatch(SERVER.asMatchPredicate())) {
                throw new IllegalArgumentException("a topic's address is kafka://HOST:PORT/TOPIC or kafka:TOPIC");
            }
            if (!NAME.matcher(name).matches()) {
                throw new IllegalArgumentException(
                        Words.quoted(name) + " is no topic name; Kafka allows letters, digits, \".\", \"_\" and \"-\"");
            }
        }

        @Override
        public String toString() {
            return servers == null ? "kafka:" + name : "kafka://" + servers + "/" + name;
        }
    }

    /** A path on a file system other than the local disk, such as {@code hdfs://namenode/data}. */
    record Remote(String uri) implements Address {
        public Remote {
            FileSystems.forUri(uri).orElseThrow().check(uri);
        }

        @Override
        public String toString() {
            return uri;
        }
    }

    /** Returns whether this address names a file or a folder, on any file system. */
    default boolean isPath() {
        return this instanceof File || this instanceof Remote;
    }

    /** Returns whether both addresses are equal, or are two spellings of one local file, which need not exist. */
    default boolean isSameAs(Address other) {
        return (this instanceof File file && other instanceof File second)
                ? file.path()
                                .toAbsolutePath()
                                .normalize()
                                .equals(second.path().toAbsolutePath().normalize())
                        || file.isSameAs(second.path())
                : equals(other);
    }

    /** Returns the address of a name inside this folder. */
    default Address resolve(String name) {
        return this instanceof File folder
                ? new File(folder.path().resolve(name))
                : new Remote(toString().replaceFirst("/*$", "/") + name);
    }

    /** A user's name and password. */
    record Login(String user, String password) {
        @Override
        public String toString() {
            return "(a login)";
        }

        /** Decodes the %XX escapes of a name or password. A percent sign without two hex digits stays as it is. */
        public static String decoded(String text) {
            return URLDecoder.decode(text.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
        }
    }

    /**
     * An HTTP server. This is a part of other addresses, not an address itself.
     *
     * @param server the URI without credentials or a trailing slash
     */
    record Web(URI server, @Nullable Login login) {
        private static final Pattern FORM = Pattern.compile("(https?://)(?:([^:]*):(.*)@)?([^@/?#]+(?:/[^@/?#]+)*)/?");

        /** Parses a URL. An error shows only the expected form, because a typo may put the password anywhere. */
        public static Web parse(String text, String form) {
            Matcher parts = FORM.matcher(text);
            if (!parts.matches()) {
                throw new IllegalArgumentException(form);
            }
            URI server;
            try {
                server = URI.create(parts.group(1) + parts.group(4));
            } catch (IllegalArgumentException quotesTheText) {
                throw new IllegalArgumentException(form);
            }
            if (server.getHost() == null || server.getPort() > 65_535) {
                throw new IllegalArgumentException(form);
            }
            return new Web(
                    server,
                    parts.group(2) == null
                            ? null
                            : new Login(Login.decoded(parts.group(2)), Login.decoded(parts.group(3))));
        }
    }

    /** An index of Elasticsearch or OpenSearch. When reading, the name may be a pattern or a list. */
    record Index(Web web, String name) implements Address {
        private static final Pattern FORM = Pattern.compile("elasticsearch\\+(.+)/([^@/?#]+)/?");
        private static final Pattern NAME = Pattern.compile("(?![-_+]|\\.\\.?$)[^\\p{Lu}\\p{Cntrl} \\\\\"<>|:]{1,255}");
        public static final String NAME_RULE = "an index's name is in lower case, does not start with -, _ or +,"
                + " and has no space and none of \\ * \" < > | , :";

        private static Index parse(String text) {
            String form = "an index's address is elasticsearch+http://HOST:PORT/INDEX or"
                    + " elasticsearch+https://USER:PASSWORD@HOST:PORT/INDEX, with %XX for signs in the password";
            Matcher parts = FORM.matcher(text);
            if (!parts.matches()) {
                throw new IllegalArgumentException(form);
            }
            Web web = Web.parse(parts.group(1), form);
            if (!NAME.matcher(parts.group(2)).matches()) {
                throw new IllegalArgumentException(NAME_RULE);
            }
            return new Index(web, parts.group(2));
        }

        public URI server() {
            return web.server();
        }

        @Override
        public String toString() {
            return "elasticsearch+" + server() + "/" + name;
        }
    }

    /** A JDBC address. Its {@code toString} shows only the parts that are known to hold no password. */
    record Database(String url) implements Address {
        private static final Pattern SERVER = Pattern.compile(
                "(?s)(jdbc:[\\w:+-]+//)(?:[^/?;@]*@)?((?:(?:[\\w.-]+|\\[[\\p{XDigit}:]+])(?::\\d+)?,?)++(?:/[\\w.$-]*)?)(?:[?;][^=@]*=.*)?");

        @Override
        public String toString() {
            Matcher server = SERVER.matcher(url);
            if (server.matches()) {
                return server.group(1) + server.group(2);
            }
            return url.matches("jdbc:[\\w:]+:(?!//)[^@=;?:]*") ? url : url.replaceFirst("(?s)^(jdbc:\\w*).*", "$1:…");
        }
    }

    /**
     * A table that a plugin reads or writes.
     *
     * @param text the whole address, which may hold a password
     * @param base the folder that a relative path in the address is resolved against
     */
    record ConnectorAddress(String plugin, String text, Path base) implements Address {
        private static final String HOST = "(?:[\\w.-]+|\\[[\\p{XDigit}:]+])(?::\\d{1,5})?";

        /** Fails unless the address is {@code SCHEME://HOST:PORT/DATABASE.TABLE}, as the methods below expect. */
        public void requireTable(String databaseWord) {
            if (!text.matches("(?s)\\w+://(?:.*@)?%1$s(?:,%1$s)*/[^./@]+\\.[^/@]+".formatted(HOST))) {
                throw new UsageException(
                        "a table's address is %s://HOST:PORT/%s.TABLE".formatted(plugin, databaseWord));
            }
        }

        public Optional<Login> login() {
            Matcher parts =
                    Pattern.compile("(?s)\\w+://([^:]*)(?::(.*))?@[^@]*").matcher(text);
            return parts.matches()
                    ? Optional.of(new Login(
                            Login.decoded(parts.group(1)),
                            Login.decoded(Objects.requireNonNullElse(parts.group(2), ""))))
                    : Optional.empty();
        }

        /** Returns the hosts and ports in the address, without resolving the host names. */
        public List<InetSocketAddress> servers(int defaultPort) {
            return Stream.of(toString().split("/", -1)[2].split(",", -1))
                    .map(server -> server.split(":(?=\\d+$)", -1))
                    .map(parts -> {
                        int port = parts.length == 1 ? defaultPort : Integer.parseInt(parts[1]);
                        if (port > 65_535) {
                            throw new UsageException(this + ": a port is 65535 at most");
                        }
                        return InetSocketAddress.createUnresolved(parts[0], port);
                    })
                    .toList();
        }

        /** Returns the folder of an address such as {@code delta:PATH}, on any file system. */
        public Address folder() {
            String path = text.substring(text.indexOf(':') + 1);
            try {
                if (FileSystems.forUri(path).isPresent()) {
                    return new Remote(path);
                }
                if (path.matches("(?s)(?!file:)\\w+://.*")) {
                    throw new IllegalArgumentException("the path is on local disk, hdfs:// or s3://");
                }
                return new File(base.resolve(path.replaceFirst("^file:(//)?", "")));
            } catch (IllegalArgumentException e) {
                throw new UsageException(this + ": " + e.getMessage());
            }
        }

        public String database() {
            return text.substring(text.lastIndexOf('/') + 1).split("\\.", 2)[0];
        }

        public String table() {
            return text.substring(text.lastIndexOf('/') + 1).split("\\.", 2)[1];
        }

        @Override
        public String toString() {
            // A store's path may have an @ or a ?, while a server's login and options may hold secrets.
            return text.matches("(?s)[\\w+]+://.*")
                    ? text.replaceFirst("(?s)://.*@", "://").replaceFirst("(?s)\\?.*", "")
                    : text;
        }
    }

    /**
     * Parses an address. A relative path is resolved against {@code base}.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    static Address parse(String text, Path base) {
        if (text.equals("-")) {
            return new StandardStream();
        }
        if (text.startsWith("kafka://")) {
            String[] parts = text.substring("kafka://".length()).split("/", 2);
            return new Topic(parts.length == 2 ? parts[0] : "", parts[parts.length - 1]);
        }
        if (text.startsWith("kafka:")) {
            return new Topic(null, text.substring("kafka:".length()));
        }
        if (text.startsWith("file:/")) {
            return new File(Path.of(URI.create(text)));
        }

        String scheme = text.substring(0, Math.max(0, text.indexOf(':')));
        if (FileSystems.forUri(text).isPresent()) {
            return new Remote(text);
        }
        if (scheme.matches("elasticsearch(\\+\\w+)?")) {
            return Index.parse(text);
        }
        if (scheme.equals("jdbc")) {
            return new Database(text);
        }
        // A variant of a scheme, such as mongodb+srv, belongs to the same plugin.
        String plugin = scheme.replaceFirst("\\+[a-z]+$", "");
        if (plugin.matches("[a-z][a-z0-9]+") && Plugins.exists(plugin)) {
            if (text.substring(scheme.length() + 1).isBlank()) {
                throw new IllegalArgumentException("the address has nothing after " + scheme + ":");
            }
            return new ConnectorAddress(plugin, text, base);
        }
        if (text.matches("(?s)[a-z][a-z0-9+]+://.*")) {
            throw new IllegalArgumentException(
                    scheme + ": addresses are not supported; use a path, -, kafka:, hdfs://, s3://, jdbc:,"
                            + " elasticsearch+http://, mongodb://, delta:, iceberg:, hive:// or cassandra://");
        }
        if (text.isBlank()) {
            throw new IllegalArgumentException("the address is empty");
        }
        return new File(base.resolve(text));
    }
}
