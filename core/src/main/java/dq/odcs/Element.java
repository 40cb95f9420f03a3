package dq.odcs;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An object of a contract's schema, which is a table, topic or file, or one of its properties at any depth.
 *
 * @param object the object's name, which is also that of its source
 * @param column the property's path in the data, such as {@code items[*].sku}, or "" for the object itself
 * @param references the ways in which relationships and service levels may name it
 * @param tags its own tags and those of the elements around it
 */
record Element(ContractNode node, String object, String column, List<String> references, List<String> tags) {
    /** Returns the object, followed by all its properties. */
    static List<Element> allIn(ContractNode object) {
        String name = object.requireText("name");
        List<String> references = Stream.concat(
                        Stream.of(name, physicalName(object)), object.text("id").map(id -> "schema/" + id).stream())
                .toList();
        return new Element(object, name, "", references, object.texts("tags"))
                .withDescendants()
                .toList();
    }

    static String physicalName(ContractNode element) {
        return element.text("physicalName").orElseGet(() -> element.requireText("name"));
    }

    private Stream<Element> withDescendants() {
        Stream<Element> items = node.at("items").isNull() || isObject()
                ? Stream.empty()
                : Stream.of(new Element(node.at("items"), object, column + "[*]", references, tags));
        return Stream.concat(
                Stream.of(this),
                Stream.concat(properties().stream().map(this::child), items).flatMap(Element::withDescendants));
    }

    /** Returns the properties that are stored. A "measure" in the standard's sense is an aggregate, and not a column. */
    List<ContractNode> properties() {
        return node.items("properties").stream()
                .filter(property -> !property.text("semanticType").orElse("").equals("measure"))
                .toList();
    }

    private Element child(ContractNode property) {
        List<String> names = references.stream()
                .flatMap(reference -> reference.startsWith("schema/")
                        ? property.text("id").map(id -> reference + "/properties/" + id).stream()
                        : Stream.of(property.requireText("name"), physicalName(property))
                                .map(name -> reference + "." + name))
                .distinct()
                .toList();
        return new Element(
                property,
                object,
                (isObject() ? "" : column + ".") + physicalName(property),
                names,
                Stream.concat(tags.stream(), property.texts("tags").stream()).toList());
    }

    /** Finds the property that a reference such as {@code orders.id} or {@code schema/o/properties/i} names. */
    static Optional<Element> find(List<Element> all, String reference) {
        String path = reference.strip().replaceFirst("^#?/?", "");
        return all.stream()
                .filter(element -> !element.isObject() && element.references().contains(path))
                .findFirst();
    }

    boolean isObject() {
        return column.isEmpty();
    }

    /** Returns whether this is a property of the object itself, and not one inside another property. */
    boolean isTopLevel() {
        return node.text("name").isPresent() && column.equals(physicalName(node));
    }

    boolean isInArray() {
        return column.contains("[*]");
    }

    String label() {
        return isObject() ? object : object + "." + column;
    }
}
