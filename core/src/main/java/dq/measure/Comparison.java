package dq.measure;

import dq.config.ColumnRef;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Says which columns a measure looks up in another source.
 *
 * @param renames the target's name for a column of the measure's own source, where it differs
 * @param compares whether the column with this name in the measure's own source takes part
 */
public record Comparison(String target, Map<ColumnRef, ColumnRef> renames, Predicate<String> compares) {
    /** Returns the target's name for a column of the source, if the column takes part. */
    public Optional<String> inTarget(String own) {
        return Optional.of(own).filter(compares).map(name -> renamed(name, Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Returns the source's name for a column of the target, if the column takes part. */
    public Optional<String> inSource(String other) {
        return Optional.of(renamed(other, Map.Entry::getValue, Map.Entry::getKey))
                .filter(compares);
    }

    private String renamed(
            String name,
            Function<Map.Entry<ColumnRef, ColumnRef>, ColumnRef> from,
            Function<Map.Entry<ColumnRef, ColumnRef>, ColumnRef> to) {
        return renames.entrySet().stream()
                .filter(rename -> from.apply(rename).name().equalsIgnoreCase(name))
                .map(rename -> to.apply(rename).name())
                .findFirst()
                .orElse(name);
    }

    /** Returns whether any of the paths is the top-level column or lies in it. */
    public static boolean reaches(List<ColumnRef> paths, String column) {
        return paths.stream()
                .anyMatch(path -> path.name().equalsIgnoreCase(column)
                        || firstStep(path.name()).equalsIgnoreCase(column));
    }

    /** Returns a path up to its first dot or bracket. */
    public static String firstStep(String path) {
        return path.replaceFirst("(?s)[.\\[].*", "");
    }
}
