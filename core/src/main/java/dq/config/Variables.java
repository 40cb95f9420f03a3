package dq.config;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Replaces {@code ${NAME}} and {@code ${NAME:-default}} in values. The substituted text is never parsed as YAML. */
public final class Variables {
    /** The prefix of the variables that the job's schedule fills in. They are left unchanged, escaped or not. */
    public static final String SLICE = "${slice.";

    private static final Pattern REFERENCE = Pattern.compile("\\$(\\$?)\\{([A-Za-z_][\\w.-]*)(?::-([^}]*))?}");

    private final Map<String, String> values;

    /** Combines the variables from flags and from the environment. Flags take precedence. */
    public Variables(Map<String, String> flags, Map<String, String> environment) {
        values = new HashMap<>(environment);
        values.putAll(flags);
    }

    public boolean has(String name) {
        return !values.getOrDefault(name, "").isEmpty();
    }

    /** Returns the text with the variables that have a value filled in. */
    public String fill(String text) {
        return expand(text, new Location("", 0), new Problems()).text();
    }

    /** Fills in every variable. One without a value is a problem. */
    public Node expand(Node node, Problems problems) {
        return node.mapScalars(
                scalar -> scalar.text().contains("${") ? expand(scalar.text(), scalar.location(), problems) : scalar);
    }

    /** Fills in only the given variables, and leaves the others for {@link #expand}. */
    public static Node bind(Node node, Map<String, String> given) {
        return node.mapScalars(scalar -> new Node.Scalar(
                REFERENCE
                        .matcher(scalar.text())
                        .replaceAll(reference -> Matcher.quoteReplacement(
                                reference.group(1).isEmpty() && given.containsKey(reference.group(2))
                                        ? escape(requireNonNull(given.get(reference.group(2))))
                                        : reference.group())),
                scalar.location()));
    }

    /** Returns the text as a rule file must spell it if nothing in it is a variable. */
    public static String escape(String text) {
        return REFERENCE.matcher(text).replaceAll("\\$$0");
    }

    private Node.Scalar expand(String text, Location location, Problems problems) {
        List<String> unset = new ArrayList<>();
        String expanded = REFERENCE.matcher(text).replaceAll(reference -> {
            if (reference.group(2).startsWith("slice.") && !values.containsKey(reference.group(2))) {
                return Matcher.quoteReplacement(reference.group());
            }
            if (!reference.group(1).isEmpty()) {
                return Matcher.quoteReplacement(reference.group().substring(1));
            }
            String value = values.get(reference.group(2));
            if (reference.group(3) != null && (value == null || value.isEmpty())) {
                value = reference.group(3);
            }
            if (value == null) {
                unset.add(reference.group(2));
            }
            return Matcher.quoteReplacement(value == null ? reference.group() : value);
        });
        Node.Scalar scalar = new Node.Scalar(expanded, location);
        if (!unset.isEmpty()) {
            problems.addUnresolved(
                    scalar,
                    "%1$s has no value; pass --var %2$s=VALUE, set it in the environment, or write ${%2$s:-default}"
                            .formatted(
                                    unset.stream()
                                            .map(name -> "${" + name + "}")
                                            .collect(joining(", ")),
                                    unset.get(0)));
        }
        return scalar;
    }
}
