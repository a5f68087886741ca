from .pretrained import load_model as load_model, model_name as model_name
