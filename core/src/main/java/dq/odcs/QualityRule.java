package dq.odcs;

import static java.util.stream.Collectors.joining;

import dq.Spelling;
import dq.Words;
import dq.config.YamlBuilder;
import dq.value.Decimals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Translates one entry of an element's {@code quality} into a measure. */
final class QualityRule {
    private static final List<String> METRICS =
            List.of("nullValues", "missingValues", "invalidValues", "duplicateValues", "rowCount");

    private static final Map<String, List<String>> ARGUMENTS = Map.of(
            "missingValues", List.of("missingValues"),
            "invalidValues", List.of("validValues", "pattern"),
            "duplicateValues", List.of("properties"));

    /** For each operator, the condition under which it is broken. The standard's ranges exclude their ends. */
    private static final Map<String, String> BROKEN_IF = new TreeMap<>(Map.of(
            "mustBe",
            "!=",
            "mustNotBe",
            "=",
            "mustBeGreaterThan",
            "<=",
            "mustBeGreaterOrEqualTo",
            "<",
            "mustBeLessThan",
            ">=",
            "mustBeLessOrEqualTo",
            ">",
            "mustBeBetween",
            "not strictly between",
            "mustNotBeBetween",
            "strictly between"));

    private final ContractNode rule;
    private final Element element;
    private final Measures measures;

    QualityRule(ContractNode rule, Element element, Measures measures) {
        this.rule = rule;
        this.element = element;
        this.measures = measures;
    }

    /** Returns the rule's library metric, or "". Version 3.0 has other names, under the key {@code rule}. */
    static String metricOf(ContractNode rule) {
        return rule.text("metric")
                .or(() -> rule.text("rule"))
                .orElse("")
                .replace("duplicateCount", "duplicateValues")
                .replaceFirst("^validValues$", "invalidValues");
    }

    /** Adds the measure, or lists the rule as not run. */
    void translate(List<Element> elements, QualityQuery queries) {
        String metric = metricOf(rule);
        String type = rule.text("type")
                .orElse(!metric.isEmpty() ? "library" : rule.text("query").isPresent() ? "sql" : "text");
        String name = rule.text("id")
                .or(() -> rule.text("name"))
                .orElse(element.label() + "." + (metric.isEmpty() ? type : metric));
        if (type.equals("sql")) {
            YamlBuilder measure = measures.start(name, "sql", element, rule);
            queries.addTo(measure, rule, element);
            add(measure, name, "value", "");
        } else if (type.equals("library") && METRICS.contains(metric)) {
            rule.at("arguments").node().keys().stream()
                    .filter(key -> !ARGUMENTS.getOrDefault(metric, List.of()).contains(key))
                    .forEach(key -> measures.skip(
                            rule.at("arguments").at(key),
                            "the argument " + key + " of " + name,
                            metric + " has no such argument"));
            YamlBuilder measure = library(name, metric, elements).put("allow-empty", "true");
            String unit = Spelling.fold(rule.text("unit").orElse("rows"));
            if (!unit.matches(metric.equals("rowCount") ? "rows?" : "rows?|percent|%")) {
                throw rule.at("unit")
                        .mistake("the unit of " + metric + " is rows" + (metric.equals("rowCount") ? "" : " or percent")
                                + ", not " + Words.quoted(unit));
            }
            add(measure, name, metric.equals("rowCount") ? "total" : "bad", unit.startsWith("row") ? "" : "%");
        } else if (type.equals("library") && rule.text("rule").isEmpty()) {
            throw rule.mistake("unknown metric " + Words.quoted(metric) + Spelling.hint(metric, METRICS));
        } else if (type.matches("text|custom|library")) {
            measures.skip(
                    rule,
                    name,
                    switch (type) {
                        case "text" -> "it is only a description";
                        case "custom" -> "it is for " + rule.text("engine").orElse("another engine");
                        default -> Words.quoted(metric) + " is not in the standard's library";
                    });
        } else {
            throw rule.mistake("unknown type of rule " + Words.quoted(type)
                    + Spelling.hint(type, List.of("library", "sql", "text", "custom")));
        }
    }

    private YamlBuilder library(String name, String metric, List<Element> elements) {
        if (metric.equals("rowCount")) {
            return measures.start(name, "volume", element, rule);
        }
        if (metric.equals("duplicateValues")) {
            List<String> listed = argument("properties").stream()
                    .map(property -> Element.find(elements, element.object() + "." + property)
                            .map(Element::column)
                            .orElse(property))
                    .toList();
            YamlBuilder measure = measures.start(name, "duplication", element, rule);
            return listed.isEmpty() && element.isObject()
                    ? measure
                    : measure.putTexts("columns", listed.isEmpty() ? List.of(element.column()) : listed);
        }
        if (element.isObject()) {
            throw rule.mistake(metric + " goes under a property");
        }
        return metric.equals("invalidValues") ? invalidValues(name) : missingValues(name, metric);
    }

    private YamlBuilder missingValues(String name, String metric) {
        YamlBuilder measure =
                measures.start(name, "completeness", element, rule).putTexts("columns", List.of(element.column()));
        // Without a list, a blank text is missing too.
        if (metric.equals("nullValues")
                || !rule.at("arguments").at("missingValues").isNull()) {
            measure.put("blank", "present");
        }
        List<String> listed = argument("missingValues");
        return listed.isEmpty() ? measure : measure.putTexts("missing-values", listed);
    }

    private YamlBuilder invalidValues(String name) {
        YamlBuilder column = new YamlBuilder(rule.location());
        if (!argument("validValues").isEmpty()) {
            column.putTexts("values", argument("validValues"));
        }
        argument("pattern").forEach(pattern -> column.put("pattern", TextFormats.anywhere(pattern)));
        if (column.isEmpty()) {
            throw rule.mistake("invalidValues needs validValues or pattern under arguments");
        }
        return measures.start(name, "schema", element, rule)
                .put("columns", new YamlBuilder(rule.location()).put(element.column(), column));
    }

    /** Returns an argument's texts. Version 3.0, and an example of 3.1, have them in the rule itself. */
    private List<String> argument(String key) {
        return (rule.at("arguments").at(key).isNull() ? rule : rule.at("arguments")).texts(key);
    }

    private void add(YamlBuilder measure, String name, String metric, String unit) {
        List<String> conditions = new ArrayList<>();
        for (String key : rule.node().keys()) {
            if (BROKEN_IF.containsKey(key)) {
                conditions.add(metric + " " + BROKEN_IF.get(key) + " " + limits(key, unit));
            } else if (key.startsWith("must")) {
                throw rule.at(key)
                        .mistake("unknown operator " + Words.quoted(key) + Spelling.hint(key, BROKEN_IF.keySet()));
            }
        }
        if (conditions.isEmpty() && !rule.text("rule").orElse("").equals("validValues")) {
            measures.skip(rule, name, "it has no operator, such as mustBe");
            return;
        }
        conditions.replaceAll(condition -> condition.replaceFirst("^bad != 0(%?)$", "bad > 0$1"));
        boolean mild = rule.text("severity").orElse("").matches("(?i)info|warn|warning|low|minor");
        measures.add(
                measure.putTexts(mild ? "warn" : "fail", conditions.isEmpty() ? List.of("bad > 0") : conditions), name);
    }

    private String limits(String operator, String unit) {
        List<String> limits = rule.texts(operator).stream()
                .map(limit -> limit.replaceFirst("(?i)^true$", "1").replaceFirst("(?i)^false$", "0"))
                .toList();
        boolean range = operator.endsWith("Between");
        if (limits.size() != (range ? 2 : 1)
                || !limits.stream()
                        .allMatch(limit ->
                                limit.contains("${") || Decimals.parse(limit).isPresent())
                || (range
                        && Decimals.parse(limits.get(0))
                                        .flatMap(low ->
                                                Decimals.parse(limits.get(1)).map(low::compareTo))
                                        .orElse(0)
                                > 0)) {
            throw rule.at(operator)
                    .mistake(operator + (range ? " takes two numbers, with the lower first" : " takes a number"));
        }
        return limits.stream().map(limit -> limit + unit).collect(joining(" and "));
    }
}
