package dq.odcs;

import dq.Spelling;
import dq.Words;
import dq.config.YamlBuilder;
import java.util.List;
import java.util.stream.Stream;

/** Translates foreign keys into reference measures. */
final class Relationships {
    private Relationships() {}

    static void translate(List<Element> elements, Measures measures) {
        elements.forEach(element -> element.node()
                .items("relationships")
                .forEach(relationship -> translate(relationship, element, elements, measures)));
    }

    private static void translate(
            ContractNode relationship, Element element, List<Element> elements, Measures measures) {
        String what = "the relationship of " + element.label() + " to " + String.join(", ", relationship.texts("to"));
        if (!relationship.text("type").orElse("foreignKey").equals("foreignKey")) {
            measures.skip(relationship, what, "it is not a foreign key");
            return;
        }
        if (Stream.of("from", "to")
                .flatMap(side -> relationship.texts(side).stream())
                .anyMatch(reference -> reference.indexOf('#') > 0)) {
            measures.skip(relationship, what, "it leads to another contract");
            return;
        }
        List<Element> from = element.isObject() ? resolve(relationship, "from", elements) : List.of(element);
        List<Element> to = resolve(relationship, "to", elements);
        if (from.size() != to.size()) {
            throw relationship.mistake("from and to must name as many properties as each other");
        }
        YamlBuilder renames = new YamlBuilder(relationship.location());
        for (int i = 0; i < from.size(); i++) {
            if (!from.get(i).column().equals(to.get(i).column())) {
                renames.put(from.get(i).column(), to.get(i).column());
            }
        }
        String name = relationship
                .text("id")
                .orElse(from.get(0).label() + ".in." + to.get(0).object());
        YamlBuilder measure = measures.start(name, "reference", from.get(0), relationship)
                .put("target", to.get(0).object())
                .putTexts("key", from.stream().map(Element::column).toList())
                .put("allow-empty", "true");
        measures.add(renames.isEmpty() ? measure : measure.put("rename", renames), what);
    }

    private static List<Element> resolve(ContractNode relationship, String side, List<Element> elements) {
        List<Element> found = relationship.texts(side).stream()
                .map(reference -> Element.find(elements, reference)
                        .orElseThrow(() -> relationship
                                .at(side)
                                .mistake("the contract has no property " + Words.quoted(reference)
                                        + Spelling.suggestion(
                                                        reference,
                                                        elements.stream()
                                                                .flatMap(element -> element.references().stream())
                                                                .toList())
                                                .orElse(""))))
                .toList();
        if (found.stream().map(Element::object).distinct().count() != 1) {
            throw relationship.mistake(side + " must name one or more properties of one object");
        }
        return found;
    }
}
