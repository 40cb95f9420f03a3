/**
 * The tree of fields that a source was seen to have, and the look-up of a rule's column names in it. Start at
 * {@link dq.load.schema.Fields}.
 */
package dq.load.schema;
