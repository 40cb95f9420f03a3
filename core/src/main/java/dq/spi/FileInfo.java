package dq.spi;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The file that the following rows come from.
 *
 * @param label its path under the source's folder or glob; empty if the address names the file itself
 * @param partition the columns that all its rows share, from folders such as {@code day=1}; an empty text is null
 * @param tableColumns the columns of the table that it belongs to, if any. One of the file's own columns is then taken by
 *     its name, or as {@code _col0} by its place, or else left out
 * @param continued whether the rows follow those of an earlier split of the same file
 */
public record FileInfo(
        String address,
        String label,
        Map<String, String> partition,
        @Nullable List<String> tableColumns,
        boolean continued)
        implements Serializable {}
