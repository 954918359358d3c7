package com.example.inventory;

import com.github.pagehelper.PageHelper;
import java.util.List;
import org.springframework.transaction.annotation.Transactional;

/** Written as such services are, with two of their usual faults. */
public class ProductServiceImpl implements ProductService {
  private final ProductMapper products;

  /** For Spring to call. */
  public ProductServiceImpl(ProductMapper products) {
    this.products = products;
  }

  @Override
  public Product getProduct(int id) {
    return products.byId(id);
  }

  @Override
  public List<Product> search(Product filter, int pageNum, int pageSize) {
    PageHelper.startPage(pageNum, pageSize);
    // Throwing here leaves the page on the thread, where it would cut short the next query.
    if (filter.getName() != null && filter.getName().length() < 2) {
      throw new IllegalArgumentException("Search for at least two characters.");
    }
    return products.like(filter);
  }

  @Override
  public List<Product> all() {
    return products.like(new Product());
  }

  @Override
  @Transactional
  public int withdraw(List<Integer> ids, String note) {
    int count = 0;
    for (int id : ids) {
      count += products.withdraw(id);
      // Recorded even if there is no such product.
      products.record(id, note);
    }
    return count;
  }

  @Override
  public List<String> history() {
    return products.history();
  }
}
