/**
 * Turns the records of a source into a table of the engine. Only the needed values are kept, but every record is
 * counted and keeps its position, whatever is wrong with it. Start at {@link dq.load.SourceLoader}.
 */
package dq.load;
