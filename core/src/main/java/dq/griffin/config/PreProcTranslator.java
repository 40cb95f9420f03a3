package dq.griffin.config;

import dq.Spelling;
import dq.Words;
import dq.config.ConfigValue;
import dq.griffin.dsl.SparkSql;
import dq.griffin.rule.NamedTables;
import dq.griffin.rule.RuleType;
import java.util.List;
import java.util.Optional;

/** Translates a connector's {@code pre.proc}, a list of queries or of rules, into a {@code prepare} step. */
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

    /** Returns the rule's query, or nothing if the rule only changes how the source is read. */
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
     * Returns whether a {@code df-ops} rule is a supported {@code from_json}, and reports a problem if not. The columns
     * of {@code from_json} depend on the data, which SQL cannot express, so the source is read as JSON instead.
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

    /** Unwraps {@code ${this}} and {@code ${s1}}, which is how Griffin 0.2 and 0.3 name a step's table. */
    private static String bare(String text) {
        return text.replaceAll("\\$\\{(this|s\\d+)}", "$1");
    }
}
