package dq.odcs;

import dq.config.YamlBuilder;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gives a SQL rule its query. The standard says that a query is in the server's own dialect, so a database runs it
 * itself. Over files and topics, dq's engine runs it.
 *
 * @param database the server if it is a database that the object is read from, and otherwise null
 * @param sources the job's sources, to which a query for the database is added
 */
record QualityQuery(@Nullable Server database, List<Element> elements, YamlBuilder sources, Measures measures) {
    private static final Pattern PLACEHOLDER =
            Pattern.compile("([\"`]?)\\$?\\{(?:(object|table|model)|property|column|field)}\\1");

    /** Matches a string, so that it is skipped, a name in double quotes, or a table's name. */
    private static final Pattern NAME = Pattern.compile("(?i)'[^']*'|\"([^\"]+)\"|\\b(from|join)\\s+(\\w+)");

    /** Sets the measure's query to one whose only column is called {@code value}. */
    void addTo(YamlBuilder measure, ContractNode rule, Element element) {
        ContractNode object = elements.stream()
                .filter(other -> other.object().equals(element.object()))
                .findFirst()
                .orElseThrow()
                .node();
        String query = PLACEHOLDER
                .matcher(rule.requireText("query").replaceFirst("[;\\s]+$", ""))
                .replaceAll(found -> {
                    boolean isObject = found.group(2) != null;
                    if (!isObject && element.isObject()) {
                        throw rule.mistake(found.group() + " goes in the rule of a property");
                    }
                    return Matcher.quoteReplacement(
                            database != null
                                    ? database.identifier(isObject ? database.table(object) : element.column())
                                    : isObject
                                            ? quoted(element.object())
                                            : element.isTopLevel()
                                                    ? quoted(element.column())
                                                    : quoted(element.column()).replace(".", "`.`"));
                });
        if (database == null) {
            query = NAME.matcher(query).replaceAll(found -> Matcher.quoteReplacement(forSpark(found)));
        } else {
            String source = new ContractNode(measure.node()).requireText("name") + ".query";
            sources.put(source, database.database().put("query", query));
            measures.addSource(source);
            measure.put("source", source);
            query = "SELECT * FROM " + quoted(source);
        }
        measure.put("query", "SELECT (" + query + (query.contains("--") ? "\n" : "") + ") AS value");
    }

    /** In standard SQL, "a" is a name and not a string as in Spark's. A table may be called by its physical name. */
    private String forSpark(MatchResult found) {
        if (found.group(3) != null) {
            return source(found.group(3))
                    .map(source -> found.group(2) + " " + quoted(source))
                    .orElse(found.group());
        }
        String name = found.group(1);
        return name == null ? found.group() : quoted(source(name).orElse(name));
    }

    private Optional<String> source(String physicalName) {
        return elements.stream()
                .filter(element -> element.isObject()
                        && Element.physicalName(element.node()).equalsIgnoreCase(physicalName))
                .map(Element::object)
                .findFirst();
    }

    private static String quoted(String name) {
        return "`" + name.replace("`", "``") + "`";
    }
}
