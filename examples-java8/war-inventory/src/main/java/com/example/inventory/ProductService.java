package com.example.inventory;

import java.util.List;

/** The existing service, which knows nothing of MCP. */
public interface ProductService {
  /** One product, or null. */
  Product getProduct(int id);

  /** One page of the products that are like the filter. */
  List<Product> search(Product filter, int pageNum, int pageSize);

  /** Every product. */
  List<Product> all();

  /** Takes products off sale, and returns how many were on sale. */
  int withdraw(List<Integer> ids, String note);

  /** What has been withdrawn, and why. */
  List<String> history();
}
