package dq.odcs;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dq.Spelling;
import dq.Words;
import dq.config.Variables;
import dq.config.YamlBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The server of a contract that is being read, which gives each object its address. */
final class Server {
    /** The variables that give a database's login, which a contract does not hold. */
    private static final Map<String, String> LOGIN =
            new TreeMap<>(Map.of("user", "DQ_DB_USER", "password", "DQ_DB_PASSWORD"));

    /** The JDBC address of each type of database. The drivers of the first three come with dq. */
    private static final Map<String, String> DATABASES = Map.of(
            "postgres", "jdbc:postgresql://HOST/DATABASE",
            "postgresql", "jdbc:postgresql://HOST/DATABASE",
            "mysql", "jdbc:mysql://HOST/DATABASE",
            "clickhouse", "jdbc:clickhouse://HOST/DATABASE",
            "db2", "jdbc:db2://HOST/DATABASE",
            "oracle", "jdbc:oracle:thin:@//HOST/DATABASE",
            "redshift", "jdbc:redshift://HOST/DATABASE",
            "sqlserver", "jdbc:sqlserver://HOST;databaseName=DATABASE",
            "trino", "jdbc:trino://HOST/DATABASE",
            "vertica", "jdbc:vertica://HOST/DATABASE");

    static final Pattern OBJECT = Pattern.compile("\\$?\\{(?:object|table|model)}");

    private final ContractNode server;
    private final String type;
    private final Variables variables;

    private Server(ContractNode server, Variables variables) {
        this.server = server;
        this.variables = variables;
        type = Spelling.fold(server.requireText("type"));
    }

    /** Returns the named server, or else the only one. */
    static Server of(ContractNode contract, @Nullable String name, Variables variables) {
        List<ContractNode> all = contract.items("servers");
        List<String> names = all.stream()
                .map(server -> server.text("server").or(() -> server.text("id")).orElse(""))
                .toList();
        if (all.isEmpty()) {
            throw contract.mistake(
                    "the contract names no server; give each object an address with --source OBJECT=ADDRESS");
        }
        if (name == null ? all.size() > 1 : !names.contains(name)) {
            throw contract.at("servers")
                    .mistake(
                            name == null
                                    ? "the contract has several servers; choose one of " + Spelling.list(names)
                                            + " with --server"
                                    : "the contract has no server " + Words.quoted(name) + Spelling.hint(name, names));
        }
        return new Server(all.get(name == null ? 0 : names.indexOf(name)), variables);
    }

    boolean isDatabase() {
        return DATABASES.containsKey(type);
    }

    /** Returns the source that reads an object. Relative paths start at the given folder. */
    YamlBuilder source(ContractNode object, boolean alone, Path folder) {
        String name = Element.physicalName(object);
        YamlBuilder source = isDatabase() ? database().put("table", table(object)) : new YamlBuilder(server.location());
        if (type.equals("kafka")) {
            source.put(
                    "from",
                    "kafka://" + server.requireText("host") + "/"
                            + server.text("topic").filter(topic -> alone).orElse(name));
            if (format().matches("avro|protobuf")) {
                source.put("registry", "${DQ_SCHEMA_REGISTRY}");
            }
        } else if (type.matches("local|s3")) {
            source.put("from", path(name, alone, folder));
        } else if (!isDatabase()) {
            throw server.mistake("dq cannot read a server of the type " + Words.quoted(type)
                    + "; give each object an address with --source OBJECT=ADDRESS");
        }
        if (!isDatabase() && !format().matches("|auto|delta")) {
            source.put("format", format());
        }
        server.text("encoding")
                .filter(encoding -> !encoding.matches("(?i)utf-?8"))
                .ifPresent(encoding -> source.put("encoding", encoding));
        return addOwnKeys(server, source);
    }

    /** Adds the source keys of the custom property {@code dq}, for what the standard cannot say, such as a delimiter. */
    static YamlBuilder addOwnKeys(ContractNode owner, YamlBuilder source) {
        owner.items("customProperties").stream()
                .filter(custom -> custom.text("property").orElse("").equals("dq"))
                .map(custom -> custom.at("value"))
                .forEach(keys -> keys.node()
                        .keys()
                        .forEach(key -> source.put(key, keys.at(key).node())));
        return source;
    }

    private String format() {
        return Spelling.fold(server.text("format").orElse("")).replaceFirst("^(jsonl|ndjson)$", "json");
    }

    private String path(String name, boolean alone, Path folder) {
        String path = server.requireText(type.equals("s3") ? "location" : "path");
        String scheme = format().equals("delta") ? "delta:" : "";
        if (alone || OBJECT.matcher(path).find()) {
            return scheme + OBJECT.matcher(path).replaceAll(Matcher.quoteReplacement(name));
        }
        // Several objects in one folder each have a file or a folder of their own name.
        String inside = path.replaceFirst("/?(\\*[^/]*)?$", "/") + name;
        return scheme
                + Stream.of("", "." + format(), "." + format() + "l", "." + format() + ".gz")
                        .map(extension -> inside + extension)
                        .filter(candidate ->
                                type.equals("s3") || Files.exists(folder.resolve(variables.fill(candidate))))
                        .findFirst()
                        .orElseGet(() -> {
                            if (path.matches("(?i).*\\w\\.(csv|tsv|json|jsonl|parquet|avro|orc)(\\.gz)?")) {
                                throw server.mistake(
                                        "one file cannot hold several objects; write {object} in the path for each object's name");
                            }
                            return inside + "." + format();
                        });
    }

    /** Returns a source that connects to the database, with neither a table nor a query yet. */
    YamlBuilder database() {
        String database = server.text("serviceName")
                .or(() -> server.text("catalog"))
                .orElseGet(() -> server.requireText("database"));
        String host = server.requireText("host")
                + server.text("port").map(port -> ":" + port).orElse("");
        YamlBuilder properties = new YamlBuilder(server.location());
        LOGIN.forEach((key, variable) -> {
            if (variables.has(variable)) {
                properties.put(key, "${" + variable + "}");
            }
        });
        if (type.startsWith("postgres")) {
            // A quality rule's query may name a table without its schema.
            server.text("schema").ifPresent(schema -> properties.put("currentSchema", schema + ",public"));
        }
        String[] around = requireNonNull(DATABASES.get(type)).split("HOST|DATABASE", -1);
        YamlBuilder source = new YamlBuilder(server.location()).put("from", around[0] + host + around[1] + database);
        return properties.isEmpty() ? source : source.put("properties", properties);
    }

    /** Returns the name of an object's table, with its schema. */
    String table(ContractNode object) {
        String name = Element.physicalName(object);
        return server.text("schema")
                        .filter(schema -> !name.contains("."))
                        .map(schema -> schema + ".")
                        .orElse("")
                + name;
    }

    /** Returns a dotted name for the database's own SQL. A plain word is left for the database to fold to its case. */
    String identifier(String dotted) {
        String quote = type.equals("mysql") ? "`" : "\"";
        String plain = type.matches("oracle|db2") ? "[A-Za-z]\\w*" : "\\$\\{[^}]*}";
        return Stream.of(dotted.split("\\.", -1))
                .map(part -> part.matches(plain) ? part : quote + part.replace(quote, quote + quote) + quote)
                .collect(joining("."));
    }
}
