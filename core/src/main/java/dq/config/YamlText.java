package dq.config;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Pattern;

/** Writes nodes as YAML that reads back as the same texts. */
public final class YamlText {
    private static final Pattern PLAIN = Pattern.compile("[\\w/]([\\w ./()*=<>+-]*[\\w.)*/])?");
    private static final Pattern PRINTABLE = Pattern.compile("[\\n\\p{L}\\p{M}\\p{N}\\p{P}\\p{S} &&[^\\uFFFD]]*");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(?!slice\\.)[A-Za-z_][\\w.-]*(?::-[^}]*)?}");

    private static final Pattern SLICE = Pattern.compile("\\$\\{slice\\.[^}]*}");

    private YamlText() {}

    /** Returns a value as YAML that is also valid inside brackets. */
    public static String scalar(String text) {
        return inline(SLICE.matcher(literal(text)).replaceAll("\\$$0"));
    }

    public static String key(String text) {
        return inline(text);
    }

    public static String list(List<String> texts) {
        return texts.stream().map(YamlText::scalar).collect(joining(", ", "[", "]"));
    }

    /** Returns the mapping as YAML. The schedule's {@code slice} variables are not escaped, so they stay variables. */
    public static String of(Node.Mapping mapping) {
        return withVariables((Node.Mapping)
                mapping.mapScalars(scalar -> new Node.Scalar(literal(scalar.text()), scalar.location())));
    }

    /** Returns as YAML a mapping whose variables have not been filled in, so that they stay variables. */
    public static String withVariables(Node.Mapping mapping) {
        return block(mapping, "");
    }

    private static String block(Node.Mapping mapping, String indent) {
        return mapping.entries().stream()
                .map(entry -> indent + inline(entry.key()) + ":" + value(entry.value(), indent + "  "))
                .collect(joining());
    }

    /** Returns the YAML that follows a key's colon or an item's dash. */
    private static String value(Node node, String indent) {
        if (node instanceof Node.Mapping mapping) {
            return mapping.entries().isEmpty() ? " {}\n" : "\n" + block(mapping, indent);
        }
        if (node instanceof Node.Sequence list) {
            if (list.items().stream()
                    .allMatch(item ->
                            item instanceof Node.Scalar word && word.text().length() < 40)) {
                return list.items().stream().map(item -> inline(text(item))).collect(joining(", ", " [", "]\n"));
            }
            return list.items().stream()
                    .map(item -> indent + "- " + value(item, indent + "  ").stripLeading())
                    .collect(joining("", "\n", ""));
        }
        if (node instanceof Node.Empty) {
            return "\n";
        }
        String text = text(node);
        if (text.contains("\n")
                && text.equals(text.strip())
                && PRINTABLE.matcher(text).matches()) {
            return text.lines().map(line -> indent + line + "\n").collect(joining("", " |-\n", ""));
        }
        return " " + inline(text) + "\n";
    }

    private static String text(Node scalar) {
        return ((Node.Scalar) scalar).text();
    }

    /** Escapes anything that looks like a variable, except the schedule's, so that it reads back as plain text. */
    private static String literal(String text) {
        return VARIABLE.matcher(text).replaceAll("\\$$0");
    }

    private static String inline(String text) {
        if (PLAIN.matcher(text).matches()) {
            return text;
        }
        StringBuilder quoted = new StringBuilder("\"");
        text.codePoints().forEach(point -> {
            String sign = Character.toString(point);
            if (point == '"' || point == '\\') {
                quoted.append('\\').append(sign);
            } else if (point != '\n' && PRINTABLE.matcher(sign).matches()) {
                quoted.append(sign);
            } else {
                quoted.append((point > 0xFFFF ? "\\U%08X" : "\\u%04X").formatted(point));
            }
        });
        return quoted.append('"').toString();
    }
}
