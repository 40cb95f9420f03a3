package dq.profile;

import static java.util.stream.Collectors.joining;

import dq.Spelling;
import dq.UsageException;
import dq.config.YamlText;
import dq.engine.Column;
import dq.format.FileFormats;
import dq.io.Address;
import dq.job.JobReader;
import dq.measure.profile.NestedFields;
import dq.spi.FileFormat;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes what {@link RuleSuggester} has found as a data contract of the Open Data Contract Standard 3.1. */
final class ContractWriter {
    private final ProfileTarget subject;
    private final List<ColumnRule> columns;
    private final Map<String, NestedFields.Shape> shapes;
    private final List<Column> key;
    private final StringBuilder text = new StringBuilder();

    private ContractWriter(
            ProfileTarget subject, List<ColumnRule> columns, Map<String, NestedFields.Shape> shapes, List<Column> key) {
        this.subject = subject;
        this.columns = columns;
        this.shapes = shapes;
        this.key = key;
    }

    /**
     * Returns the contract.
     *
     * @param shapes the shape of each column and nested field, by its path
     * @param latency the column whose newest time is recent, and the days to allow
     * @param kafka the brokers of a topic whose address names none
     */
    static String of(
            ProfileTarget subject,
            List<ColumnRule> columns,
            Map<String, NestedFields.Shape> shapes,
            List<Column> key,
            Optional<Map.Entry<String, Long>> latency,
            String kafka) {
        ContractWriter writer = new ContractWriter(subject, columns, shapes, key);
        String name = subject.keys().getOrDefault("table", JobReader.nameOf(subject.address()));
        String object = name.replaceAll("[^\\w-]", "_");
        writer.line(0, "# Suggested from the data, faults and all: keep what should always hold.");
        writer.line(
                0,
                "apiVersion: v3.1.0\nkind: DataContract\nid: " + YamlText.scalar(object)
                        + "\nversion: 0.1.0\nstatus: draft\nservers:");
        writer.server(kafka);
        writer.line(0, "schema:\n  - name: " + YamlText.scalar(object));
        if (!object.equals(name)) {
            writer.line(4, "physicalName: " + YamlText.scalar(name));
        }
        writer.properties(4, null);
        latency.ifPresent(found -> writer.line(
                0,
                "slaProperties:\n  - {property: latency, value: %s, unit: d, element: %s}"
                        .formatted(found.getValue(), YamlText.scalar(object + "." + found.getKey()))));
        return writer.text.toString();
    }

    private void server(String kafka) {
        Map<String, String> own = new LinkedHashMap<>(subject.keys());
        Address address = subject.address();
        Matcher database = Pattern.compile("jdbc:(postgresql|mysql|mariadb)://([\\w.-]+)(?::(\\d+))?/(.+)")
                .matcher(address.toString());
        line(2, "- server: default");
        if (address instanceof Address.Topic topic) {
            line(4, "type: kafka");
            line(4, "host: " + YamlText.scalar(Objects.requireNonNullElse(topic.servers(), kafka)));
        } else if (database.matches() && own.remove("table") != null) {
            boolean postgres = database.group(1).equals("postgresql");
            line(4, "type: " + (postgres ? "postgresql" : "mysql") + "  # set DQ_DB_USER and DQ_DB_PASSWORD to log in");
            line(4, "host: " + database.group(2));
            line(4, "port: " + Objects.requireNonNullElse(database.group(3), postgres ? "5432" : "3306"));
            line(4, "database: " + YamlText.scalar(database.group(4)));
            if (postgres) {
                line(4, "schema: public");
            }
        } else if (address instanceof Address.File) {
            line(4, "type: local");
            line(4, "path: " + YamlText.scalar(subject.typed()));
            line(
                    4,
                    "format: "
                            + Objects.requireNonNullElseGet(
                                    own.remove("format"),
                                    () -> FileFormats.impliedBy(address.toString())
                                            .map(FileFormat::name)
                                            .orElse("auto")));
        } else {
            throw new UsageException(
                    "A contract's server is a local path, a topic, or a table of PostgreSQL or MySQL, and " + address
                            + " is none of them");
        }
        // Properties may hold a password.
        own.remove("properties");
        if (!own.isEmpty()) {
            line(4, "customProperties:\n      - property: dq\n        value:");
            own.forEach((name, value) -> line(10, ProfileTarget.line(name, value)));
        }
    }

    /** Writes the properties directly inside the given path, or those of the object itself. */
    private void properties(int indent, @Nullable String parent) {
        List<ColumnRule> inside = columns.stream()
                .filter(rule -> Objects.equals(parentOf(rule), parent))
                .toList();
        if (!inside.isEmpty()) {
            line(indent, "properties:");
        }
        for (ColumnRule rule : inside) {
            line(
                    indent + 2,
                    "- name: "
                            + quotedIfNoText(rule.column().name().substring(parent == null ? 0 : parent.length() + 1)));
            property(indent + 4, rule);
        }
    }

    /** Returns the path of the object or array that directly holds a field, or null for a top-level column. */
    private @Nullable String parentOf(ColumnRule rule) {
        String path = rule.column().name();
        return path.equals(rule.column().root())
                ? null
                : columns.stream()
                        .map(other -> other.column().name())
                        .filter(other -> path.startsWith(other + ".") || path.equals(other + "[*]"))
                        .max(Comparator.comparingInt(String::length))
                        .orElse(null);
    }

    private void property(int indent, ColumnRule rule) {
        String path = rule.column().name();
        NestedFields.Shape shape = shapes.getOrDefault(path, NestedFields.Shape.SCALAR);
        String type = rule.type().getOrDefault("type", "string");
        String format = rule.type().getOrDefault("format", "");
        if (rule.distinct() > 0) {
            line(
                    indent,
                    "logicalType: "
                            + (shape != NestedFields.Shape.SCALAR
                                    ? Spelling.word(shape)
                                    : type.matches("int|bigint") || format.startsWith("epoch")
                                            ? "integer"
                                            : type.matches("double|decimal.*")
                                                    ? "number"
                                                    : type.equals("json") ? "string" : type));
        }
        if (!format.isEmpty() && !format.startsWith("epoch")) {
            line(indent, "logicalTypeOptions: {format: " + YamlText.scalar(format) + "}");
        }
        if (key.contains(rule.column())) {
            line(indent, "primaryKey: true");
            line(indent, "primaryKeyPosition: " + (key.indexOf(rule.column()) + 1));
        }
        if (rule.complete() && !path.endsWith("[*]")) {
            line(indent, "required: true");
        }
        if (!rule.values().isEmpty()) {
            line(indent, "quality:");
            line(
                    indent + 2,
                    rule.values().stream()
                            .map(ContractWriter::quotedIfNoText)
                            .collect(joining(
                                    ", ", "- {metric: invalidValues, arguments: {validValues: [", "]}, mustBe: 0}")));
        }
        if (shape == NestedFields.Shape.OBJECT) {
            properties(indent, path);
        }
        columns.stream()
                .filter(items -> items.column().name().equals(path + "[*]") && items.distinct() > 0)
                .forEach(items -> {
                    line(indent, "items:");
                    property(indent + 2, items);
                });
    }

    /** Other tools read a contract by YAML's rules, under which NO, null and 010 are not texts. */
    private static String quotedIfNoText(String text) {
        String scalar = YamlText.scalar(text);
        return scalar.matches("(?i)y|n|yes|no|on|off|true|false|null|\\d.*") ? '"' + scalar + '"' : scalar;
    }

    private void line(int indent, String line) {
        text.append(" ".repeat(indent)).append(line).append('\n');
    }
}
