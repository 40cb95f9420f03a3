package dq.engine;

import java.util.List;
import java.util.function.UnaryOperator;

/** The SQL for lists of strings, and for reaching into JSON text. A parameter may be evaluated more than once. */
public interface NestedSql {
    /** A list of those strings, of which there may be none. */
    String list(List<String> items);

    /** A list's elements, each mapped. */
    String map(String list, UnaryOperator<String> mapping);

    String withoutNulls(String list);

    /** The element at that place, counted from 0; null past the end. */
    String element(String list, long place);

    /** A select item that gives a row for each element. */
    String rows(String list);

    /** Whether the text is JSON that starts with that bracket; never null. */
    String isJson(String text, char opening);

    /** The text of an object's member; null if there is none, or no object. */
    String member(String text, String key);

    /** The list of an object's keys; null if it is no object. */
    String keys(String text);

    /** The list of the texts of an array's elements; null if it is no array. */
    String elements(String text);

    /** The text as a JSON string. */
    String quoted(String text);
}
