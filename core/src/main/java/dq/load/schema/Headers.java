package dq.load.schema;

import dq.Spelling;
import dq.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Matches the columns of a source's files by name, whatever their order and letter case. Not thread-safe. */
public final class Headers {
    private static final int SHOWN = 3;

    private final Fields fields;

    /** For each column, the first file that has it. */
    private final Map<Field, String> known = new LinkedHashMap<>();

    /** For each set of columns, the first file that has exactly that set. */
    private final Map<Set<Field>, String> sets = new LinkedHashMap<>();

    public Headers(Fields fields) {
        this.fields = fields;
    }

    /** Declares a file's columns, and returns their fields in order. */
    public List<Field> declare(List<String> names, String file, long firstId) {
        List<Field> declared = fieldsOf(names);
        for (int i = 0; i < declared.size(); i++) {
            declared.get(i).seen(firstId - 1, i);
            known.putIfAbsent(declared.get(i), file);
        }
        sets.putIfAbsent(Set.copyOf(declared), file);
        return declared;
    }

    /** Declares the columns that come from partition folders. They are ordered after the files' own columns. */
    public List<Field> declarePartitionColumns(List<String> names) {
        List<Field> declared = fieldsOf(names);
        for (int i = 0; i < declared.size(); i++) {
            declared.get(i).seen(Long.MAX_VALUE - 1, i);
        }
        return declared;
    }

    private List<Field> fieldsOf(List<String> names) {
        Set<String> exact = new HashSet<>(names);
        Map<String, Field> respelled = new HashMap<>();
        fields.root.seenMembers().stream()
                .filter(earlier -> !exact.contains(earlier.name))
                .forEach(earlier -> respelled.putIfAbsent(Spelling.fold(earlier.name), earlier));
        List<Field> found = new ArrayList<>();
        for (String name : names) {
            Field earlier = fields.root.members.containsKey(name) ? null : respelled.remove(Spelling.fold(name));
            found.add(earlier != null ? earlier : fields.member(fields.root, name));
        }
        return found;
    }

    /** Returns warnings about the first few needed columns that only some of the files have. */
    public List<String> differences() {
        return known.entrySet().stream()
                .filter(column -> column.getKey().isSelected())
                .flatMap(column -> sets.entrySet().stream()
                        .filter(set -> !set.getValue().isEmpty()
                                && !column.getValue().isEmpty()
                                && !set.getKey().contains(column.getKey()))
                        .limit(1)
                        .map(set -> "%s has a column %s and %s has not; it is null where a file lacks it"
                                .formatted(column.getValue(), Words.quoted(column.getKey().name), set.getValue())))
                .limit(SHOWN)
                .toList();
    }
}
