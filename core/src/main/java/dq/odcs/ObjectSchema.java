package dq.odcs;

import dq.config.YamlBuilder;
import java.util.List;

/** Translates the properties of one object: their types and constraints, and the primary key. */
final class ObjectSchema {
    private ObjectSchema() {}

    /**
     * Adds the measures, and returns the {@code types} of the object's source.
     *
     * @param elements the object, followed by its properties
     */
    static YamlBuilder translate(List<Element> elements, String address, String version, Measures measures) {
        Element object = elements.get(0);
        YamlBuilder types = new YamlBuilder(object.node().location());
        YamlBuilder columns = new YamlBuilder(object.node().location());
        // A contract that limits the number of rows has said whether there may be none.
        boolean allowEmpty = object.node().items("quality").stream()
                .map(QualityRule::metricOf)
                .anyMatch("rowCount"::equals);
        YamlBuilder schema = measures.start(
                object.label() + ".schema", elements.size() > 1 ? "schema" : "volume", object, object.node());
        measures.all.add((elements.size() > 1 ? schema.put("columns", columns) : schema));
        if (allowEmpty) {
            schema.put("allow-empty", "true");
        }
        for (Element property : elements.subList(1, elements.size())) {
            PropertyType type = new PropertyType(property, address, version, measures);
            if (!type.sourceType.isEmpty()) {
                types.put(property.column(), type.sourceType);
            }
            columns.put(property.column(), constraints(property, type, measures));
        }
        List<Element> key = elements.stream()
                .filter(element -> element.node().flag("primaryKey") && !element.isInArray())
                .toList();
        if (!key.isEmpty()) {
            measures.all.add(duplication(
                    measures.start(
                            object.label() + ".primaryKey",
                            "duplication",
                            object,
                            object.node().at("name")),
                    key));
        }
        return types;
    }

    private static YamlBuilder constraints(Element property, PropertyType type, Measures measures) {
        ContractNode node = property.node();
        YamlBuilder column = type.constraints;
        if (property.isTopLevel() && (node.flag("required") || node.flag("primaryKey"))) {
            column.put("required", "true");
        }
        if (node.flag("unique") && property.isInArray()) {
            measures.all.add(duplication(
                    measures.start(property.label() + ".unique", "duplication", property, node), List.of(property)));
        } else if (node.flag("unique")) {
            column.put("unique", "true");
        }
        List<String> values = node.items("enum").stream()
                .flatMap(item -> item.text().or(() -> item.text("value")).stream())
                .toList();
        if (!values.isEmpty()) {
            column.putTexts("values", values);
        }
        type.patterns.forEach((option, pattern) -> {
            // A column takes one pattern. Any other gets a measure of its own, and so does one that dq cannot run.
            YamlBuilder own = measures.start(property.label() + "." + option, "schema", property, node)
                    .put(
                            "columns",
                            new YamlBuilder(node.location())
                                    .put(property.column(), new YamlBuilder(node.location()).put("pattern", pattern)))
                    .put("allow-empty", "true");
            if (column.node().at("pattern").isEmpty() && measures.refusal(own).isEmpty()) {
                column.put("pattern", pattern);
            } else {
                measures.add(own, "the " + option + " of " + property.label());
            }
        });
        return column;
    }

    private static YamlBuilder duplication(YamlBuilder measure, List<Element> key) {
        return measure.putTexts("columns", key.stream().map(Element::column).toList())
                .put("allow-empty", "true");
    }
}
