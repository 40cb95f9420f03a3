package dq.measure;

import dq.engine.Row;
import dq.value.Decimals;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that have the same values in the {@code by} columns. Groups are compared by each value's comparable form, a
 * normalized string that is the same for equal values however the data spells them.
 */
public final class Group implements Comparable<Group> {
    public static final Group WHOLE = new Group(List.of(), List.of());

    private static final Comparator<String> NATURAL = Comparator.nullsLast(Comparator.comparing(
                    (String text) -> Decimals.parse(text).orElse(null),
                    Comparator.nullsLast(Comparator.<BigDecimal>naturalOrder()))
            .thenComparing(Comparator.naturalOrder()));

    /** The comparable form of each value. */
    public final List<@Nullable String> forms;

    /** The values as the data spells them. */
    public final List<@Nullable String> labels;

    Group(List<@Nullable String> forms, List<@Nullable String> labels) {
        this.forms = forms;
        this.labels = labels;
    }

    /** Returns a lookup key for the group whose comparable forms are in the first cells of a row. */
    public static Group at(Row row, int width) {
        List<@Nullable String> forms = row.texts(0, width);
        return new Group(forms, forms);
    }

    /** Returns a lookup key for the group that has this one's values in all but the last column. */
    public Group outer() {
        List<@Nullable String> first = forms.subList(0, forms.size() - 1);
        return new Group(first, first);
    }

    @Override
    public int compareTo(Group other) {
        for (int i = 0; i < labels.size(); i++) {
            int order = NATURAL.compare(labels.get(i), other.labels.get(i));
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Group group && forms.equals(group.forms);
    }

    @Override
    public int hashCode() {
        return forms.hashCode();
    }
}
