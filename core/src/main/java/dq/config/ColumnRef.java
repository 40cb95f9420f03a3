package dq.config;

/** A column name as a rule spells it, with its location in the rule file. */
public record ColumnRef(String name, Location location) {
    /** Returns whether the name stands for every element of an array, as {@code items[*].qty} does. */
    public boolean everyElement() {
        return name.contains("[*]");
    }
}
