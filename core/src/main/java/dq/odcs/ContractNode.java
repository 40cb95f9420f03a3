package dq.odcs;

import dq.UsageException;
import dq.Words;
import dq.config.Location;
import dq.config.Node;
import java.util.List;
import java.util.Optional;

/** A value in a contract. Unlike a rule file, a contract has many keys that do not concern dq, and YAML's null is null. */
record ContractNode(Node node) {
    Location location() {
        return node.location();
    }

    boolean isNull() {
        return node instanceof Node.Empty || (node instanceof Node.Scalar scalar && scalar.yamlNull());
    }

    /** Returns the value of a key, which is null if there is no such key. */
    ContractNode at(String key) {
        return new ContractNode(node.at(key).orElse(new Node.Empty(location())));
    }

    /** Returns the text, unless the value is null, a list or a mapping. */
    Optional<String> text() {
        return node instanceof Node.Scalar scalar && !isNull() ? Optional.of(scalar.text()) : Optional.empty();
    }

    Optional<String> text(String key) {
        return at(key).text();
    }

    boolean flag(String key) {
        return text(key).filter("true"::equalsIgnoreCase).isPresent();
    }

    List<ContractNode> items() {
        return isNull()
                ? List.of()
                : node.items().stream().map(ContractNode::new).toList();
    }

    List<ContractNode> items(String key) {
        return at(key).items();
    }

    /** Returns the texts of a list, without its nulls. */
    List<String> texts(String key) {
        return items(key).stream().flatMap(item -> item.text().stream()).toList();
    }

    String requireText(String key) {
        return text(key).orElseThrow(() -> mistake(Words.quoted(key) + " is missing"));
    }

    UsageException mistake(String message) {
        return new UsageException(location().says(message));
    }
}
