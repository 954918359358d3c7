package com.example.inventory;

import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseBody;

/** The application's own pages. */
@Controller
public class ProductPages {
  private final ProductService products;

  /** For Spring to call. */
  public ProductPages(ProductService products) {
    this.products = products;
  }

  /** One line for each product. */
  @RequestMapping(value = "/products", produces = "text/plain;charset=UTF-8")
  @ResponseBody
  public String list() {
    StringBuilder page = new StringBuilder();
    products.all().forEach(product -> page.append(product.getName()).append('\n'));
    return page.toString();
  }
}
