package dq.griffin.config;

import dq.Spelling;
import dq.Words;
import dq.config.ConfigValue;
import dq.config.YamlBuilder;
import dq.griffin.dsl.SparkSql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Translates Griffin's {@code file} connector, so that dq reads the file as Spark would. */
final class FileConnectorTranslator {
    private final GriffinKeys config;
    private final GriffinKeys options;
    private final GriffinSource griffinSource;

    /** The Spark options not yet handled, keyed in lower case because Spark ignores their case. */
    private final Map<String, ConfigValue> given = new LinkedHashMap<>();

    FileConnectorTranslator(GriffinKeys config, GriffinSource griffinSource) {
        this.config = config;
        this.griffinSource = griffinSource;
        options = config.within("options");
        options.rest().forEach(option -> given.put(Spelling.fold(option.key()), option));
    }

    /** Translates the connector's format, schema and options, and returns its path. */
    Optional<ConfigValue> read() {
        griffinSource.readAs(
                config.text("format").map(Spelling::fold).orElse("parquet").replace("com.databricks.spark.", ""));
        boolean delimited = griffinSource.format.equals("csv") || griffinSource.format.equals("tsv");
        schema(delimited);
        if (delimited) {
            delimited();
        } else if (griffinSource.format.equals("json")) {
            // The option is not needed: dq finds the records of a JSON file however they are laid out.
            option("multiline");
        }
        option("encoding")
                .or(() -> option("charset"))
                .flatMap(ConfigValue::text)
                .ifPresent(name -> griffinSource.yaml.put("encoding", name));
        option("mode")
                .filter(mode -> !mode.text().map(Spelling::fold).orElse("").equals("permissive"))
                .ifPresent(mode -> mode.problem("the option mode is not supported, except for PERMISSIVE"));
        given.values()
                .forEach(option -> option.problem("the option " + Words.quoted(option.key()) + " is not supported"));
        config.accept("skipErrorPaths", "skipOnError");
        List<ConfigValue> paths =
                config.require("paths").map(ConfigValue::someItems).orElse(List.of());
        if (paths.size() > 1) {
            paths.get(1)
                    .problem(
                            "several paths are not supported; name one file, a folder, or a pattern such as in/{a,b}.csv");
        }
        return paths.stream().findFirst();
    }

    private Optional<ConfigValue> option(String name) {
        return Optional.ofNullable(given.remove(name));
    }

    private void delimited() {
        YamlBuilder yaml = griffinSource.yaml;
        boolean header = option("header").flatMap(ConfigValue::flag).orElse(false);
        if (!header && config.get("schema").isEmpty()) {
            config.problem("a CSV with neither a schema nor a header is not supported; give it a schema");
        }
        Optional<ConfigValue> delimiter = option("delimiter");
        String quote = option("quote").flatMap(ConfigValue::text).orElse("\"").replace("\0", "");
        String escape = option("escape").flatMap(ConfigValue::text).orElse("\\").replace("\0", "");
        griffinSource.nullValue = option("nullvalue").flatMap(ConfigValue::text).orElse("");
        yaml.put(
                        "delimiter",
                        option("sep")
                                .or(() -> delimiter)
                                .flatMap(ConfigValue::text)
                                .orElse(griffinSource.format.equals("csv") ? "," : "\\t"))
                .put("quote", quote);
        if (!quote.isEmpty() && !escape.isEmpty() && !escape.equals(quote)) {
            yaml.put("escape", escape);
        }
        yaml.put("header", String.valueOf(header))
                .put("skip", "0")
                .put("ragged", "pad")
                .putTexts("null-values", List.of(griffinSource.nullValue));
        if (!griffinSource.schema.isEmpty()) {
            yaml.putTexts("columns", List.copyOf(griffinSource.schema.keySet()));
        }
        griffinSource.allStrings =
                !option("inferschema").flatMap(ConfigValue::flag).orElse(false);
        // The option is not needed: dq always lets a quoted cell span lines.
        option("multiline");
    }

    private void schema(boolean delimited) {
        Optional<String> dateFormat = option("dateformat").flatMap(ConfigValue::text);
        Optional<String> timeFormat = option("timestampformat").flatMap(ConfigValue::text);
        Optional<String> zone = option("timezone").flatMap(ConfigValue::text);
        YamlBuilder types = new YamlBuilder(config.location());
        List<String> items = new ArrayList<>();
        boolean cast = false;
        for (GriffinKeys column : config.each("schema")) {
            column.accept("nullable");
            String name = column.requireText("name").map(Spelling::fold).orElse("");
            String type = column.require("type")
                    .flatMap(value -> value.as(SparkSql::type))
                    .orElse("string");
            if (griffinSource.schema.put(name, type) != null) {
                column.problem("the schema has " + Words.quoted(name) + " twice");
            }
            // These types are cast in SQL, because dq either lacks them or rounds them differently from Spark.
            boolean narrow = type.matches("tinyint|smallint|float|decimal.*");
            cast |= narrow;
            items.add((narrow ? "CAST(%1$s AS %2$s) AS %1$s" : "%1$s").formatted(SparkSql.name(name), type));
            if (type.equals("date") || type.equals("timestamp")) {
                YamlBuilder time = new YamlBuilder(column.location()).put("type", type);
                (type.equals("date") ? dateFormat : timeFormat).ifPresent(pattern -> time.put("format", pattern));
                zone.filter(any -> type.equals("timestamp")).ifPresent(id -> time.put("zone", id));
                types.put(name, time);
            } else {
                types.put(name, !narrow ? type : SparkSql.isWhole(type) ? "int" : "string", column.location());
            }
        }
        if (!types.isEmpty()) {
            griffinSource.yaml.put("types", types);
            // Formats other than CSV and TSV may have columns that the schema does not list.
            if (cast || !delimited) {
                griffinSource.prepare("SELECT " + String.join(", ", items) + " FROM this");
            }
        }
    }
}
