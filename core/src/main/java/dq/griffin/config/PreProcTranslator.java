package dq.griffin.config;

import dq.Spelling;
import dq.Words;
import dq.config.ConfigValue;
import dq.griffin.dsl.SparkSql;
import dq.griffin.rule.NamedTables;
import dq.griffin.rule.RuleType;
import java.util.List;
import java.util.Optional;

/** A connector's {@code pre.proc}: queries, or rules that each name their output. It becomes {@code prepare}. */
public final class PreProcTranslator {
    private static final String THIS = "this";

    private PreProcTranslator() {}

    static void apply(GriffinKeys connector, GriffinSource griffinSource) {
        String input = connector.text("dataframe.name").orElse(THIS);
        NamedTables namedTables = new NamedTables();
        namedTables.addSource(THIS);
        alias(namedTables, input, THIS);
        String previous = input;
        String last = null;
        List<ConfigValue> steps = connector.items("pre.proc");
        for (int i = 0; i < steps.size(); i++) {
            ConfigValue step = steps.get(i);
            String output = input;
            Optional<String> query;
            if (step.isMapping()) {
                GriffinKeys rule = connector.adopt(step);
                rule.accept("cache");
                GriffinKeys details = rule.within("details");
                String from = rule.text("in.dataframe.name")
                        .or(() -> details.text("df.name"))
                        .map(PreProcTranslator::bare)
                        .orElse(previous);
                output = rule.text("out.dataframe.name", "name")
                        .map(PreProcTranslator::bare)
                        .orElse(input);
                query = ofRule(rule, details, griffinSource, last == null && from.equalsIgnoreCase(previous));
            } else {
                query = step.text();
            }
            if (query.isPresent()) {
                String sql = bare(query.get());
                last = namedTables.complete(sql);
                namedTables.define(output, sql);
            } else {
                alias(namedTables, output, previous);
            }
            previous = output;
        }
        if (last != null) {
            griffinSource.prepare(last);
            griffinSource.schema.clear();
            griffinSource.allStrings = false;
        }
    }

    private static void alias(NamedTables namedTables, String name, String table) {
        if (!name.equalsIgnoreCase(table)) {
            namedTables.define(name, "SELECT * FROM " + SparkSql.name(table));
        }
    }

    /** The rule's query; none if it only changes how the source is read. */
    private static Optional<String> ofRule(
            GriffinKeys rule, GriffinKeys details, GriffinSource griffinSource, boolean first) {
        RuleType type = RuleType.of(rule);
        if (type == RuleType.SQL) {
            return rule.requireText("rule");
        }
        if (type == RuleType.DSL) {
            rule.problem("griffin-dsl is not supported in pre.proc; use spark-sql or df-ops");
        } else if (isFromJson(rule, details, first && griffinSource.isText())) {
            griffinSource.readAs("json");
        }
        return Optional.empty();
    }

    /**
     * Checks a {@code df-ops} rule. The columns that {@code from_json} makes depend on the data, which no query's can, so
     * it is done by reading the source as JSON.
     */
    public static boolean isFromJson(GriffinKeys rule, GriffinKeys details, boolean ofText) {
        String operation = rule.requireText("rule").orElse("from_json");
        if (!Spelling.fold(operation).equals("from_json")) {
            rule.problem("the df-ops rule " + Words.quoted(operation) + " is not supported; only from_json is");
            return false;
        }
        if (!ofText || !details.text("col.name").orElse("value").equalsIgnoreCase("value")) {
            rule.problem("from_json is supported only on the value of a topic or a text file, before any SQL;"
                    + " for other columns use get_json_object in a spark-sql rule");
            return false;
        }
        return true;
    }

    /** Griffin 0.2 and 0.3 write a step's table as {@code ${this}} or {@code ${s1}}. */
    private static String bare(String text) {
        return text.replaceAll("\\$\\{(this|s\\d+)}", "$1");
    }
}
