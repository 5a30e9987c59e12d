/** Parts of the client that are public only so that it can reach them. Any release may change them. */
package usher.client.internal;
