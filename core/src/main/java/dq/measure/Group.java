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

    private static final Comparator<BigDecimal> BY_NUMBER = Comparator.nullsLast(Comparator.naturalOrder());
    private static final Comparator<String> BY_TEXT = Comparator.nullsLast(Comparator.naturalOrder());

    /** The comparable form of each value. */
    public final List<@Nullable String> forms;

    /** The values as the data spells them. */
    public final List<@Nullable String> labels;

    /** The labels as numbers, where they are numbers. They are parsed once, as a sort compares each group many times. */
    private @Nullable List<@Nullable BigDecimal> numbers;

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

    private @Nullable BigDecimal number(int column) {
        if (numbers == null) {
            numbers = labels.stream()
                    .<@Nullable BigDecimal>map(label ->
                            label == null ? null : Decimals.parse(label).orElse(null))
                    .toList();
        }
        return numbers.get(column);
    }

    /** Orders numbers first, by value, then other texts, and null last. */
    @Override
    public int compareTo(Group other) {
        for (int i = 0; i < labels.size(); i++) {
            int order = BY_NUMBER.compare(number(i), other.number(i));
            order = order != 0 ? order : BY_TEXT.compare(labels.get(i), other.labels.get(i));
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
