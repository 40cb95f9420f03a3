/** Keeps the values of chosen columns out of results and bad records. Start at {@link dq.result.mask.Mask}. */
package dq.result.mask;
