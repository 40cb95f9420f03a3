/** Writes results as the documents and folders that Griffin writes. Start at {@link dq.griffin.output.OutputLayout}. */
package dq.griffin.output;
