/**
 * Translates data contracts of the Open Data Contract Standard (ODCS), version 3, into rule files. Start at
 * {@link dq.odcs.Contract}.
 */
package dq.odcs;
