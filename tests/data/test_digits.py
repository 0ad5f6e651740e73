import numpy as np

from knncourse.data.digits import mnist


def test_mnist_is_500_images_of_each_digit_in_order():
    images, labels = mnist()
    assert (images.shape, images.dtype, images.max()) == ((5000, 784), np.uint8, 255)
    assert np.array_equal(labels, np.repeat(np.arange(10), 500))
    assert images[labels == 1].mean() < images[labels == 0].mean() / 2  # A 1 takes little ink.
