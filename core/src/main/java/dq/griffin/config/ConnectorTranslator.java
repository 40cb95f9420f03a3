package dq.griffin.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dq.Spelling;
import dq.Words;
import dq.config.ConfigValue;
import dq.config.YamlBuilder;
import dq.griffin.dsl.Token;
import java.net.URLEncoder;
import java.util.List;
import java.util.stream.Stream;

/** Translates a Griffin data source into an entry of {@code sources}. The rule file's reader checks the address. */
public final class ConnectorTranslator {
    private final GriffinKeys config;
    private final GriffinSource griffinSource;
    private final GriffinEnvironment environment;

    private ConnectorTranslator(GriffinKeys config, GriffinSource griffinSource, GriffinEnvironment environment) {
        this.config = config;
        this.griffinSource = griffinSource;
        this.environment = environment;
    }

    /** Reads an entry of {@code data.sources}. */
    public static GriffinSource read(GriffinKeys source, GriffinEnvironment environment, GriffinSchedule schedule) {
        // The address comes first in the printed rule file.
        GriffinSource griffinSource = new GriffinSource(
                source.requireText("name").orElse(""), new YamlBuilder(source.location()).put("from", ""));
        List<GriffinKeys> connectors = source.each("connector", "connectors");
        if (connectors.size() != 1) {
            source.problem(
                    connectors.isEmpty()
                            ? "\"connector\" is missing"
                            : "several connectors in one data source are not supported; name one");
            return griffinSource;
        }
        GriffinKeys connector = connectors.get(0);
        GriffinKeys config = connector.within("config");
        schedule.fill(connector, config);
        ConnectorTranslator reader = new ConnectorTranslator(config, griffinSource, environment);
        connector
                .require("type")
                .flatMap(type -> type.as(reader::address))
                .ifPresent(address -> griffinSource.yaml.put("from", address, connector.location()));
        // Spark never turns a value into null to make it fit an inferred column type.
        griffinSource.yaml.put("infer", griffinSource.allStrings ? "none" : "all");
        PreProcTranslator.apply(connector, griffinSource);
        return griffinSource;
    }

    private String address(String type) {
        String kind = GriffinKeys.kind(type);
        // Griffin's newer built-in connectors are of the type "custom" and are named by their class.
        String custom = kind.equals("custom") ? config.text("class").orElse(type) : type;
        String name = kind.equals("custom")
                ? GriffinKeys.kind(custom)
                        .replaceFirst(
                                "^org\\.apache\\.griffin\\..*\\.(elasticsearch|cassandra|jdbc|file)(based)?dataconnector$",
                                "$1")
                : kind;
        return switch (name) {
            case "file" ->
                new FileConnectorTranslator(config, griffinSource)
                        .read()
                        .flatMap(ConfigValue::text)
                        .orElse("");
            case "kafka" -> KafkaConnectorTranslator.read(config, griffinSource);
            case "avro" -> avro();
            case "hive" -> hive();
            case "jdbc" -> jdbc();
            case "elasticsearch", "es" -> elasticsearch();
            case "cassandra" -> cassandra();
            default ->
                throw new IllegalArgumentException("the connector " + Words.quoted(custom)
                        + " is not supported; use file, kafka, avro, hive, jdbc, elasticsearch or cassandra");
        };
    }

    private String avro() {
        String path =
                config.text("file.path").orElse("") + config.text("file.name").orElse("");
        if (path.isEmpty()) {
            throw new IllegalArgumentException("an avro connector needs file.name, file.path or both");
        }
        if (!Spelling.fold(path).endsWith(".avro")) {
            griffinSource.readAs("avro");
        }
        return path;
    }

    private String hive() {
        // Each comma-separated condition selects partitions.
        config.text("where").ifPresent(where -> griffinSource.yaml.put("where", any(where)));
        return "hive://%s/%s.%s"
                .formatted(
                        environment.metastore(),
                        config.text("database").orElse("default"),
                        config.requireText("table.name").orElse(""));
    }

    /** Joins comma-separated conditions into one condition with {@code OR}. */
    static String any(String conditions) {
        return Token.split(conditions).stream().filter(part -> !part.isEmpty()).collect(joining(") OR (", "(", ")"));
    }

    private String jdbc() {
        config.accept("driver");
        String table = config.text("database").map(database -> database + ".").orElse("")
                + config.requireText("tablename").orElse("");
        config.text("where")
                .ifPresentOrElse(
                        where -> griffinSource.yaml.put("query", "SELECT * FROM " + table + " WHERE " + where),
                        () -> griffinSource.yaml.put("table", table));
        login();
        return config.requireText("url").orElse("");
    }

    private String elasticsearch() {
        GriffinKeys options = config.within("options");
        String node = split(options.text("es.nodes").orElse("localhost")).get(0);
        String scheme = node.startsWith("https://") || options.flag("es.net.ssl", false) ? "https" : "http";
        String host = node.replaceFirst("^https?://", "");
        String port = options.text("es.port").orElse("9200");
        String login = options.text("es.net.http.auth.user")
                .map(user -> encoded(user) + ":"
                        + encoded(options.text("es.net.http.auth.pass").orElse("")) + "@")
                .orElse("");
        // The other options only tune the client. These would change which documents and fields are read.
        options.rest().stream()
                .filter(option -> option.key().matches("es\\.(query|read\\..*|resource.*)"))
                .forEach(option -> option.problem("the option " + Words.quoted(option.key())
                        + " is not supported; use filterExprs and selectionExprs"));
        List<String> indices = texts("paths");
        if (indices.size() != 1) {
            config.problem(
                    indices.isEmpty()
                            ? "\"paths\" is missing"
                            : "several indices are not supported; name one, or an alias");
        }
        List<String> selected = texts("selectionExprs");
        if (!selected.isEmpty()) {
            griffinSource.prepare("SELECT " + String.join(", ", selected) + " FROM this");
        }
        texts("filterExprs").forEach(filter -> griffinSource.prepare("SELECT * FROM this WHERE " + filter));
        return "elasticsearch+%s://%s%s/%s"
                .formatted(
                        scheme,
                        login,
                        host.matches(".*:\\d+") ? host : host + ":" + port,
                        String.join(",", indices).strip());
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    private String cassandra() {
        config.text("where").ifPresent(where -> griffinSource.yaml.put("where", any(where)));
        login();
        return "cassandra://%s:%s/%s.%s"
                .formatted(
                        config.text("host").orElse("localhost"),
                        config.text("port").orElse("9042"),
                        config.text("database").orElse("default"),
                        config.requireText("table.name").orElse(""));
    }

    private void login() {
        YamlBuilder properties = new YamlBuilder(config.location());
        Stream.of("user", "password").forEach(key -> config.text(key).ifPresent(text -> properties.put(key, text)));
        if (!properties.isEmpty()) {
            griffinSource.yaml.put("properties", properties);
        }
    }

    private List<String> texts(String key) {
        return config.items(key).stream().flatMap(item -> item.text().stream()).toList();
    }

    /** Splits a comma-separated list of names, dropping repeats. */
    public static List<String> split(String names) {
        return Stream.of(names.split(",", -1)).map(String::strip).distinct().toList();
    }
}
