package dq.config;

/** A column as a rule spells it, and where. */
public record ColumnRef(String name, Location location) {
    /** Whether it stands for every element of an array. */
    public boolean everyElement() {
        return name.contains("[*]");
    }
}
