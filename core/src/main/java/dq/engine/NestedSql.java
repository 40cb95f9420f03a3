package dq.engine;

import java.util.List;
import java.util.function.UnaryOperator;

/** Builds SQL for lists of strings and for reading JSON text. A parameter may be evaluated more than once. */
public interface NestedSql {
    /** Builds a list of the given strings, which may be empty. */
    String list(List<String> items);

    /** Applies the mapping to each element of a list. */
    String map(String list, UnaryOperator<String> mapping);

    String withoutNulls(String list);

    /** Gets the element at a zero-based index, or null if the index is past the end. */
    String element(String list, long place);

    /** Returns a select item that produces one row for each element. */
    String rows(String list);

    /** Returns select items that produce one row for each string, with its zero-based index, under the given names. */
    String numberedRows(List<String> items, String index, String item);

    /** Tests whether the text is JSON that starts with the given bracket. The result is never null. */
    String isJson(String text, char opening);

    /** Gets the text of an object's member, or null if the member is missing or the text is not an object. */
    String member(String text, String key);

    /** Lists an object's keys, or gives null if the text is not an object. */
    String keys(String text);

    /** Lists the texts of an array's elements, or gives null if the text is not an array. */
    String elements(String text);

    /** Converts the text to a JSON string. */
    String quoted(String text);
}
