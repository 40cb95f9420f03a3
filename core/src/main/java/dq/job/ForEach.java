package dq.job;

import static java.util.stream.Collectors.joining;

import dq.Spelling;
import dq.Words;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.connector.jdbc.JdbcCatalogue;
import dq.io.Address;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads {@code for-each}, which names a variable and the values for each of which the job is repeated. */
final class ForEach {
    static final List<Key> CATALOGUE_KEYS = List.of(
            Key.text("from", "The jdbc: address of the database.").mandatory(),
            Key.texts("tables", "Patterns such as public.*, in which * stands for any characters.")
                    .mandatory(),
            Key.texts("exclude", "Patterns of the tables to leave out."),
            Key.PROPERTIES);

    /**
     * One repetition of the job.
     *
     * @param label what follows the job's name
     */
    record Value(String label, Map<String, String> variables) {}

    private ForEach() {}

    /**
     * Returns the repetitions. It asks the database if the values are its tables.
     *
     * @throws UsageException if the key is wrong, or no table matches
     * @throws RunException if the database cannot be reached
     */
    static List<Value> read(ConfigValue forEach) {
        List<ConfigValue> variables = forEach.entries();
        if (forEach.isMapping()
                && (variables.size() != 1 || !variables.get(0).key().matches("[A-Za-z_][\\w-]*"))) {
            forEach.problem(
                    "for-each takes one variable, as in {table: [orders, users]} or {table: {from: \"jdbc:…\", tables: \"public.*\"}}");
        }
        forEach.problems().throwIfAny();
        ConfigValue variable = variables.get(0);
        List<Value> values = variable.isMapping()
                ? tables(variable)
                : variable.texts().stream()
                        .map(text -> new Value(text, Map.of(variable.key(), text)))
                        .toList();
        Set<String> seen = new HashSet<>();
        values.stream()
                .filter(value -> !seen.add(value.label()))
                .forEach(value -> variable.problem(variable.key() + " has " + Words.quoted(value.label()) + " twice"));
        forEach.problems().throwIfAny();
        return values;
    }

    private record Catalogue(
            Address.Database address, Map<String, String> properties, List<ConfigValue> tables, List<String> exclude) {}

    private static List<Value> tables(ConfigValue variable) {
        Optional<Catalogue> read = variable.section(keys -> {
            Optional<Address.Database> from = keys.require("from").flatMap(value -> value.as(ForEach::database));
            List<ConfigValue> tables =
                    keys.require("tables").map(ConfigValue::someItems).orElse(List.of());
            tables.forEach(ConfigValue::text);
            List<String> exclude = keys.get("exclude").map(ConfigValue::texts).orElse(List.of());
            Map<String, String> properties = keys.texts("properties");
            return from.map(address -> new Catalogue(address, properties, tables, exclude));
        });
        variable.problems().throwIfAny();
        Catalogue catalogue = read.orElseThrow();
        Map<JdbcCatalogue.TableName, Value> values = new LinkedHashMap<>();
        for (ConfigValue item : catalogue.tables()) {
            String pattern = item.text().orElseThrow();
            boolean qualified = pattern.contains(".");
            List<JdbcCatalogue.TableName> all =
                    JdbcCatalogue.tables(catalogue.address(), catalogue.properties(), qualified);
            List<JdbcCatalogue.TableName> found = all.stream()
                    .filter(table -> matches(pattern, table)
                            && catalogue.exclude().stream().noneMatch(other -> matches(other, table)))
                    .toList();
            if (found.isEmpty()) {
                item.problem("no table at " + catalogue.address() + " matches " + Words.quoted(pattern)
                        + (all.isEmpty()
                                ? ""
                                : "; it has "
                                        + Spelling.list(all.stream()
                                                .map(table -> spell(table, qualified, UnaryOperator.identity()))
                                                .toList())));
            }
            found.forEach(table -> values.putIfAbsent(
                    table,
                    new Value(
                            spell(table, qualified, UnaryOperator.identity()),
                            Map.of(
                                    variable.key(),
                                    spell(table, qualified, ForEach::quotedIfNeeded),
                                    variable.key() + ".schema",
                                    table.schema(),
                                    variable.key() + ".name",
                                    table.name()))));
        }
        return List.copyOf(values.values());
    }

    private static Address.Database database(String text) {
        if (!text.startsWith("jdbc:")) {
            throw new IllegalArgumentException(
                    "for-each lists the tables of a jdbc: address; for other sources, write a list");
        }
        return new Address.Database(text);
    }

    private static boolean matches(String pattern, JdbcCatalogue.TableName table) {
        return spell(table, pattern.contains("."), UnaryOperator.identity())
                .matches(Stream.of(pattern.split("\\*", -1)).map(Pattern::quote).collect(joining(".*", "(?is)", "")));
    }

    private static String spell(JdbcCatalogue.TableName table, boolean qualified, UnaryOperator<String> part) {
        return (qualified && !table.schema().isEmpty() ? part.apply(table.schema()) + "." : "")
                + part.apply(table.name());
    }

    /** Spells a part of a name so that a source's {@code table} key reads it back. */
    private static String quotedIfNeeded(String part) {
        return part.matches("[^.\"`]+") && part.equals(part.strip()) ? part : '"' + part.replace("\"", "\"\"") + '"';
    }
}
