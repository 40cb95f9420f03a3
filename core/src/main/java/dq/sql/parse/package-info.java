/**
 * Parses a rule's SQL. JSqlParser's tree is read into a small one that holds only what can be translated. Start at
 * {@link dq.sql.parse.SqlParser}.
 */
package dq.sql.parse;
